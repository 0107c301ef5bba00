import { join } from "node:path";

import { describe, expect, test } from "vitest";

import { localStorage } from "@/lib/collect/checkpoints/local-storage";
import { readCheckpoint } from "@/lib/collect/checkpoints/read-checkpoint";

import { expected, filesOf, judgeScans, planOfCase, VECTORS } from "./checkpoints";

const pick = (verdict, like) => Object.fromEntries(Object.keys(like).map((key) => [key, verdict[key]]));

describe.each(expected)("$path", ({ path, facts, status, problems, cases }) => {
  test("gives its facts and status alone", () => {
    const verdict = judgeScans([filesOf(path)]);
    expect(verdict.facts).toEqual(facts);
    if (status) expect(verdict).toMatchObject({ status, problems });
    expect(verdict.drifts).toEqual([]);
  });

  test.each(cases)(
    "judges plan %#, from all its files and from the collector's few",
    async ({ input, expect: wanted }) => {
      const few = await readCheckpoint(localStorage(join(VECTORS, path)), "", { depth: 2, withSourceLogs: true });
      for (const files of [filesOf(path), few]) {
        const verdict = judgeScans([{ files, running: input.running, mode: input.mode }], planOfCase(input));
        expect(pick(verdict, wanted)).toEqual(wanted);
      }
    },
  );
});
