import fc from "fast-check";
import { expect, test } from "vitest";

import { explain } from "@/lib/migration/rules/explain";

import { committed, filesOf, judgeScans, planOf, v1, v2 } from "./checkpoints";

const OFFSET_AT = {
  file: (at) => `{"logOffset":${at}}`,
  rate: (at) => String(at + 1000),
  kafka: (at, name) => `{"${name}":{"1":7,"0":${2n ** 53n + BigInt(at)}}}`,
  delta: (at, name) => `{"sourceVersion":1,"reservoirId":"${name}","reservoirVersion":${at},"index":-1}`,
};
const FINDING_OF = { lose: "OFFSET_LOST", rewind: "OFFSET_REWOUND", skip: "OFFSET_ADVANCED", swap: "OFFSETS_SWAPPED" };

const upgrade = fc.record({
  sources: fc.array(
    fc.record({
      kind: fc.constantFrom(...Object.keys(OFFSET_AT)),
      step: fc.integer({ min: 1, max: 3 }),
      damage: fc.constantFrom(null, null, null, "lose", "rewind", "skip", "swap", "swap"),
      losesEntry: fc.boolean(),
    }),
    { minLength: 1, maxLength: 6 },
  ),
  batch: fc.nat(5000),
  dropsWatermark: fc.boolean(),
  scannedApart: fc.boolean(),
});

test("finds each damage done to an upgrade, and no other", () => {
  const property = fc.property(upgrade, ({ sources: drawn, batch, dropsWatermark, scannedApart }) => {
    // Positions lie five or more apart, so that a step back or forth never lands on another source's offset.
    const sources = drawn.map((source, line) => ({ ...source, line, name: `s${line}`, at: line * 8 + source.step }));
    const offsetOf = ({ kind, at, name }, shift = 0) => OFFSET_AT[kind](at + shift, name);
    const ring = sources.filter(({ damage }) => damage === "swap");
    if (ring.length === 1) ring[0].damage = null;

    const findings = dropsWatermark ? { WATERMARK_REGRESSED: [] } : {};
    const after = {};
    const oldLogs = {};
    const newLogs = {};
    for (const source of sources) {
      const { name, damage } = source;
      const holder = damage === "swap" ? ring[(ring.indexOf(source) + 1) % ring.length] : source;
      if (damage !== "lose") after[name] = offsetOf(holder, { rewind: -1, skip: 1 }[damage]);
      if (damage) (findings[FINDING_OF[damage]] ??= []).push(name);
      if (source.kind !== "file") continue;
      for (let entry = 0; entry <= source.at; entry++) {
        const file = entry % 10 === 9 ? `${entry}.compact` : entry;
        oldLogs[`sources/${source.line}/${file}`] = null;
        if (!source.losesEntry || entry < source.at) newLogs[`sources/${name}/${file}`] = null;
      }
      if (source.losesEntry) (findings.SOURCE_LOG_NOT_MIGRATED ??= []).push(name);
    }

    const before = {
      ...committed(batch, [
        v1(
          sources.map((source) => offsetOf(source)),
          9,
        ),
      ]),
      ...oldLogs,
    };
    const upgraded = { ...committed(batch + 1, [v2(after, dropsWatermark ? 0 : 9)]), ...oldLogs, ...newLogs };
    const scans = scannedApart ? [before, upgraded] : [{ ...before, ...upgraded }];
    const verdict = judgeScans(scans, planOf(sources.map(({ name }) => name)));
    expect(verdict.findings).toEqual(findings);
    expect(verdict.verification).toBe(Object.keys(findings).length > 0 ? "failed" : "verified");
    expect(verdict.drifts).toEqual([]);
  });
  fc.assert(property, { seed: 55795, numRuns: 400 });
});

test("leaving files unread never looks like damage", () => {
  const healthy = ["real/v1-three-sources", "constructed/upgrade-named", "constructed/upgrade-named-then-running"];
  const property = fc.property(
    fc.constantFrom(...healthy),
    fc.array(fc.infiniteStream(fc.boolean()), { minLength: 1, maxLength: 3 }),
    (path, masks) => {
      const scans = masks.map((mask) =>
        Object.fromEntries(
          Object.entries(filesOf(path)).map(([name, text]) => [name, mask.next().value ? text : null]),
        ),
      );
      const verdict = judgeScans(scans, planOf(["payments", "refunds", "adjustments"]));
      expect(verdict).toMatchObject({ problems: [], blockers: [], drifts: [] });
      expect(verdict.findings).toEqual({});
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("any text in any file gives a verdict in words", () => {
  const piece = fc.oneof(
    fc.constantFrom(
      "v1",
      "v2",
      "{}",
      "-",
      "",
      "a:1",
      "__proto__:{}",
      "1e999",
      '{"logOffset":1e30}',
      "[".repeat(20_000) + "]".repeat(20_000),
    ),
    fc.json(),
    fc.string(),
  );
  const text = fc.option(
    fc
      .tuple(fc.constantFrom("v1\n{}\n", "v2\n{}\n", ""), fc.array(piece, { maxLength: 3 }))
      .map(([head, lines]) => head + lines.join("\n")),
  );
  const path = fc.constantFrom(
    "metadata",
    "offsets/0",
    "offsets/1",
    "offsets/2",
    "commits/1",
    "sources/0/0",
    "sources/a/9.compact",
    "state/",
  );
  const property = fc.property(fc.array(fc.dictionary(path, text), { minLength: 1, maxLength: 3 }), (scans) => {
    for (const { title } of explain(judgeScans(scans, planOf(["a"])))) expect(title).toMatch(/^[A-Z]/);
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});
