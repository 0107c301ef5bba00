import fc from "fast-check";
import { expect, test } from "vitest";

import { PlanFileError } from "@/lib/migration/plan-files/entry";
import { readPlans } from "@/lib/migration/plan-files/read-plans";
import { explainAll } from "@/lib/migration/rules/explain";
import { parseOffsetFile } from "@/lib/migration/rules/log-files";

import { expected, filesOf, judgeScans, planOf, v1, v2 } from "./checkpoints";

const odd = fc.oneof(
  fc.constantFrom(..."\n\r\0\t\uFEFF\"',;:|{}[]-", "null", "v2\n", "1e999", "9".repeat(30), '"__proto__":{"0":1},'),
  fc.string({ unit: "binary", maxLength: 4 }),
);
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), odd), { minLength: 1, maxLength: 4 });
const edited = (text, changes) =>
  changes.reduce((result, [place, removed, inserted]) => {
    const at = place % (result.length + 1);
    return result.slice(0, at) + inserted + result.slice(at + removed);
  }, text);

const checkpoints = [...new Set(expected.map(({ path }) => path))].map(filesOf);
const plan = planOf(["payments", "refunds", "adjustments"]);

function expectPlainWords(scans) {
  const verdict = judgeScans(scans, plan);
  expect(() => JSON.stringify(verdict)).not.toThrow();
  expect(JSON.stringify(explainAll(verdict, 0))).not.toMatch(/undefined|NaN|\[object /);
}

test("a checkpoint with any file mangled still gets a verdict in plain words", () => {
  const property = fc.property(fc.constantFrom(...checkpoints), fc.nat(), edits, (files, pick, changes) => {
    const paths = Object.keys(files).filter((path) => files[path] !== null);
    fc.pre(paths.length > 0);
    const path = paths[pick % paths.length];
    expectPlainWords([files, { ...files, [path]: edited(files[path], changes) }]);
  });
  fc.assert(property, { seed: 55795, numRuns: 2000 });
});

test("any JSON is an offset, under any name, on either side of an upgrade", () => {
  const key = fc.constantFrom("__proto__", "constructor", "0", "logOffset", "offset", "timestamp", "value", "topic");
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.integer(), fc.dictionary(key, fc.integer()));
  const offset = fc.oneof(value, fc.dictionary(key, value)).map((json) => JSON.stringify(json));
  const property = fc.property(key, offset, offset, offset, (name, first, second, third) => {
    const upgrade = v2({ [name]: third });
    expect(parseOffsetFile(upgrade).offsets).toEqual(new Map([[name, third]]));
    const commits = { "commits/0": "v1\n{}", "commits/1": "v1\n{}", "commits/2": "v1\n{}" };
    expectPlainWords([{ "offsets/0": v1([first]), "offsets/1": v1([second]), "offsets/2": upgrade, ...commits }]);
  });
  fc.assert(property, { seed: 55795, numRuns: 1000 });
});

test("a mangled plan file is read, or refused with a cause", () => {
  const json = JSON.stringify({ location: "s3a://lake/orders", ...plan, sourcePaths: ["/in/{a,b}", null, null] });
  const csv = 'location,source_names,can_upgrade,format_version\ns3a://lake/a,"x, -",true,2\ns3a://lake/b,y,no,1\n';
  const forms = [json, `[${json}]`, `${json}\n${json}\n`, csv, csv.replaceAll(",", ";"), csv.replaceAll(",", "\t")];
  const property = fc.property(fc.constantFrom(...forms), edits, (text, changes) => {
    let file;
    try {
      file = readPlans(edited(text, changes));
    } catch (error) {
      return void expect(error).toBeInstanceOf(PlanFileError);
    }
    for (const { detail } of file.rejected) expect(detail).toMatch(/\w+ \w+/);
    for (const { plan } of file.plans) expect(() => judgeScans([checkpoints[0]], plan)).not.toThrow();
  });
  fc.assert(property, { seed: 55795, numRuns: 1000 });
});
