import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seededRandom } from "@/lib/demo/random";
import { interleave, totalOfCells } from "@/lib/shuffle/rules/cells";
import { cover } from "@/lib/shuffle/rules/intervals";
import { add, fromText, NOTHING, subtract, sum, toText } from "@/lib/shuffle/rules/total";
import { NOTE_TEXTS } from "@/lib/shuffle/rules/wording";
import { SimulatedShuffle } from "@/lib/shuffle/simulation";
import { inBatches } from "../support/workload";
import { bare, CASES, injectFault } from "./faults";
import { expectationsOf, judgeOffline, readVectors, recordsOf, scenario, SCENARIOS, scrambled } from "./support";

const KEY = { cluster: "east", appId: "app", shuffleId: 0 };
const simulate = (plan = {}) => new SimulatedShuffle({ ...KEY, mappers: 4, partitions: 2, ...plan }, seededRandom(1));
const written = (shuffle, labels) => [shuffle.registration(labels), ...shuffle.mappers()];
const withoutSeq = (records) => records.map((record) => ({ ...record, seq: undefined }));
const span = (startMapIndex, endMapIndex, more = {}) => ({ startMapIndex, endMapIndex, ...more });

describe("checksums", () => {
  test.each(readVectors("combine"))("$id $title", ({ parts, expect: { crc32, bytes } }) => {
    const counts = new Int32Array(BigInt64Array.from(parts, (part) => BigInt(part.bytes)).buffer);
    const cells = interleave(
      Int32Array.from(parts, (part) => part.crc32),
      counts,
    );
    expect(toText(sum(parts.map(fromText)))).toEqual({ crc32, bytes });
    expect(toText(totalOfCells(cells))).toEqual({ crc32, bytes });
  });

  test("subtraction undoes addition", () => {
    const total = fc.record({ crc32: fc.integer(), bytes: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n) });
    fc.assert(
      fc.property(total, total, (a, b) => void expect(subtract(add(a, b), b)).toEqual(a)),
      { seed: 1 },
    );
  });
});

test("intervals gain each number once", () => {
  const interval = fc.tuple(fc.nat(30), fc.integer({ min: 1, max: 8 })).map(([from, size]) => [from, from + size]);
  const numbersIn = (list) => list.flatMap(([from, to]) => Array.from({ length: to - from }, (_, at) => from + at));
  const property = fc.property(fc.array(interval), (intervals) => {
    let covered = [];
    const gains = intervals.flatMap((next) => {
      const { union, gained } = cover(covered, next);
      covered = union;
      return gained;
    });
    const expected = [...new Set(numbersIn(intervals))].sort((a, b) => a - b);
    expect(numbersIn(covered)).toEqual(expected);
    expect(numbersIn(gains).sort((a, b) => a - b)).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});

test.each(SCENARIOS)("Celeborn's verdicts, in any order: $id $title", async (vector) => {
  const records = recordsOf(vector, { appId: vector.id });
  const inOrder = await judgeOffline(records);
  expect(inOrder).toMatchObject(expectationsOf(vector));
  const mixed = await judgeOffline(...inBatches(scrambled([...records, ...records], seededRandom(7)), 2));
  expect(mixed).toMatchObject({ ...expectationsOf(vector), status: inOrder.status, findings: inOrder.findings });
});

test("10,000 injected faults and healthy runs are each named exactly", { timeout: 300_000 }, async () => {
  const random = seededRandom(2027);
  for (let run = 0; run < 10_000; run++) {
    const chosen = CASES[run % CASES.length];
    const { records, status, findings } = injectFault(chosen, random, KEY);
    const result = await judgeOffline(...(run % 5 === 0 ? inBatches(scrambled(records, random), 7) : [records]));
    expect([result.status, result.findings.map(bare)], `${run}: ${chosen.damage}, ${chosen.path}`).toEqual([
      status,
      findings,
    ]);
  }
});

describe("findings", () => {
  test("the recorded skew join names the range that Celeborn accepted, not the one it blamed", async () => {
    const { findings, faults } = await judgeOffline(recordsOf(scenario("captured-003"), KEY));
    expect(findings.map(({ message }) => message)).toEqual([
      "Partition 0, range [0, 2): as many bytes were read as written, but their content changed.",
      "Partition 0: range [0, 2) was damaged and accepted; output suspect.",
    ]);
    expect(faults.map(({ kind, start }) => [kind, start])).toEqual([
      ["damaged", 0],
      ["blamed", 4],
    ]);
  });

  test("equal mappers are all offered, in order, and none is chosen", async () => {
    const shuffle = simulate({ mappers: 3 });
    shuffle.cells[1] = shuffle.cells[2] = shuffle.cells[0];
    const { findings } = await judgeOffline(
      shuffle.number([...written(shuffle), shuffle.reader(0, [shuffle.cells[0][0]])]),
    );
    expect(findings.map(bare)).toEqual([
      {
        code: "OUTPUT_LOST",
        partitionId: 0,
        ambiguous: true,
        candidates: [
          [0, 1],
          [0, 2],
          [1, 2],
        ],
      },
    ]);
  });

  test("the list of candidates is cut where thousands of mappers are alike", async () => {
    const shuffle = simulate({ mappers: 3000, partitions: 1 });
    shuffle.cells.fill(shuffle.cells[0]);
    const { findings } = await judgeOffline(
      shuffle.number([...written(shuffle), shuffle.reader(0, shuffle.column(0).slice(2))]),
    );
    expect(findings[0]).toMatchObject({ ambiguous: true, moreCandidates: true });
    expect(findings[0].candidates).toHaveLength(5000);
  });

  test("a range is not judged against mappers that had not reported", async () => {
    const shuffle = simulate();
    const early = shuffle.reader(0, shuffle.column(0).slice(0, 2), span(0, 2));
    expect(await judgeOffline(shuffle.number(written(shuffle).toSpliced(2, 0, early)))).toMatchObject({ findings: [] });
  });

  test("a Flink producer that ran again leaves nothing unread", async () => {
    const shuffle = simulate({ partitionType: "MAP", mappers: 1 });
    const again = shuffle.mapper(0, { attemptId: 1, partitionId: 1 });
    const reports = [
      ...written(shuffle),
      again,
      shuffle.reader(1, shuffle.cells[0], span(0, 1)),
      { type: "shuffle.expired" },
    ];
    expect(await judgeOffline(shuffle.number(reports))).toMatchObject({ status: "verified", findings: [] });
  });

  test("a mapper that ends after the expiry leaves the history alone", async () => {
    const shuffle = simulate();
    const reports = [
      ...written(shuffle),
      ...shuffle.readers(),
      { type: "shuffle.expired" },
      shuffle.mapper(0, { attemptId: 1 }),
    ];
    const { status, mappers } = await judgeOffline(shuffle.number(reports));
    expect([status, mappers.at(-1).outcome]).toEqual(["verified", "accepted"]);
  });

  test("mappers with unusable arrays never make a shuffle verified", async () => {
    const shuffle = simulate();
    const empty = shuffle.mappers({ crc32PerPartition: [], bytesWrittenPerPartition: [] });
    expect((await judgeOffline(shuffle.number(empty))).status).toBe("unverified");
  });
});

test("the runbook has a section for every finding and note", () => {
  const runbook = readFileSync("docs/runbook/shuffle.md", "utf8");
  const found = CASES.flatMap((chosen) => injectFault(chosen, seededRandom(1), KEY).findings).map(({ code }) => code);
  const others = ["NEVER_READ", "READ_BLAMED", "READ_FAILED", "INCOMPLETE", "CHECK_OFF"];
  for (const code of [...found, ...Object.keys(NOTE_TEXTS), ...others]) expect(runbook).toContain(`\n## ${code}\n`);
});

describe("notes", () => {
  const notesOf = async (shuffle, later, labels) => {
    const { faults } = await judgeOffline(shuffle.number([...written(shuffle, labels), ...later]));
    return faults.map(({ kind, notes }) => [kind, ...notes]);
  };

  test("a writer that hashes nothing", async () => {
    const shuffle = simulate();
    const read = shuffle.reader(0);
    shuffle.cells.fill([NOTHING, NOTHING]);
    expect(await notesOf(shuffle, [read])).toEqual([["damaged", "WRITER_HASHES_NOTHING"]]);
  });

  test("an equal retry of a range that Celeborn 0.6 fails", async () => {
    const shuffle = simulate();
    const read = (from, more) => shuffle.reader(0, shuffle.column(0).slice(from, from + 1), span(from, from + 1, more));
    const upstream = { ok: false, message: "Commit Metadata for partition: 0 not matching for sub-partition with ..." };
    expect(await notesOf(shuffle, [read(0), read(1), read(0, { upstream })])).toEqual([
      ["false_alarm", "FALSE_ALARM_RANGE_RETRY"],
    ]);
  });

  test.each([
    [{ pushReplicateEnabled: true }, ["false_alarm", "FALSE_ALARM_REPLICA_CHUNKS"]],
    [{}, ["refused", "POSSIBLE_FALSE_ALARM_REPLICA_CHUNKS"]],
    [{ pushReplicateEnabled: false }, ["refused"]],
    [{ pushReplicateEnabled: true, celebornVersion: "0.8.0" }, ["refused"]],
  ])("a chunk cut elsewhere on retry, with %o", async (labels, expected) => {
    const shuffle = simulate();
    const chunks = [1, 2].map((size) => shuffle.reader(0, shuffle.column(0).slice(0, size), span(2, 0)));
    expect(await notesOf(shuffle, chunks, labels)).toEqual([expected]);
  });

  test("Celeborn fails a read that matches", async () => {
    const shuffle = simulate();
    const read = shuffle.reader(0, undefined, { upstream: { ok: false, message: "mismatch" } });
    expect(await notesOf(shuffle, [read])).toEqual([["refused", "VERDICT_DIFFERS"]]);
  });
});

describe("delivery", () => {
  test("without seq, an expiry does not overtake readers that wait for a late mapper", async () => {
    const shuffle = simulate();
    const [late, ...rest] = withoutSeq(
      shuffle.number([...shuffle.mappers(), ...shuffle.readers(), { type: "shuffle.expired" }]),
    );
    expect(await judgeOffline(rest)).toMatchObject({ status: "incomplete", findings: [] });
    expect(await judgeOffline(rest, [late])).toMatchObject({ status: "verified", findings: [] });
  });

  test("without seq, a late registration keeps the totals", async () => {
    const shuffle = simulate();
    const records = withoutSeq(shuffle.number([...shuffle.mappers(), shuffle.registration(), ...shuffle.readers()]));
    expect((await judgeOffline(records)).status).toBe("verified");
  });

  test("a dropped tail shows once the agent states its count", async () => {
    const shuffle = simulate();
    const records = shuffle.number([...written(shuffle), ...shuffle.readers()]);
    const progress = { ...KEY, type: "shuffle.progress", records: records.length };
    expect((await judgeOffline(records.slice(0, -1), [progress])).status).toBe("incomplete");
    expect((await judgeOffline([progress], records)).status).toBe("verified");
  });

  test("a shuffle cannot mix records with and without seq", async () => {
    const shuffle = simulate();
    const [first, second] = shuffle.number(written(shuffle));
    const { admissions } = await judgeOffline([first, { ...second, seq: undefined }]);
    expect(admissions).toEqual(["accepted", { pointer: "#/seq", detail: expect.stringContaining("is required") }]);
  });
});
