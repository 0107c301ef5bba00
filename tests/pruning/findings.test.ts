import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DEFAULT_INTERVAL, findingsOf, SegmentIndex } from "@/lib/routing/rules/pruning";
import { filters } from "./filters";
import { DAY, namesOf, NOW, planWhere, schemaOf } from "./support";

const MONDAY = Date.UTC(2025, 2, 3);
const day = (n) => MONDAY + n * DAY;
const week = SegmentIndex.of([
  { name: "consuming", interval: DEFAULT_INTERVAL },
  ...[0, 1, 2, 3, 4, 5, 6].map((n) => ({
    name: `day${n}`,
    interval: { min: BigInt(day(n)), max: BigInt(day(n + 1) - 1) },
  })),
]);
const seconds = schemaOf("1:SECONDS:EPOCH", "INT");
const dates = schemaOf("SIMPLE_DATE_FORMAT|yyyy-MM-dd", "STRING");
const findings = (filter, schema?, context?) => findingsOf(planWhere(filter, schema, context), week);

test.each([
  `ts >= ${day(2)}`,
  "city = 'Oslo'",
  "ts > 0 AND ts < 9999999999999",
  "ts < 9223372036854775807",
  "ts > riderId",
  `toEpochDays(ts) = 20150 AND ts < ${day(2)}`,
  "toEpochDays(ts) = 20150 OR city = 'Oslo'",
  `ts IN (${day(4)}, ${day(1)})`,
  `NOT (ts >= ${day(2)} AND ts < ${day(4)})`,
  `dateTrunc('DAY', ts) = ${day(2)}`,
  `dateTrunc('WEEK', ts) >= ${day(0)}`,
])("no finding for %s", (filter) => {
  expect(findings(filter)).toEqual([]);
});

test("a table without the time pruner says what the query would need", () => {
  const schema = schemaOf(undefined, undefined, { timePruner: false });
  expect(planWhere(`ts >= ${day(5)}`, schema).windows).toBeNull();
  expect(findings(`ts >= ${day(5)}`, schema)).toMatchObject([{ code: "TIME_PRUNER_OFF", needed: 3 }]);
  expect(findings("ts > 5", { timeColumn: null, timePruner: false })).toEqual([]);
});

describe("a function around the time column", () => {
  test.each([
    [`toEpochSeconds(ts) >= ${day(2) / 1000}`, `ts >= ${day(2)}`],
    [`toEpochDays(ts) = ${day(2) / DAY}`, `ts >= ${day(2)} AND ts < ${day(3)}`],
    [`ts / 1000 > ${day(2) / 1000}`, `ts >= ${day(2) + 1}`],
    [`CAST(ts AS LONG) >= ${day(1)} AND CAST(ts AS LONG) < ${day(2)}`, `ts >= ${day(1)} AND ts < ${day(2)}`],
    ["toDateTime(ts, 'yyyy-MM-dd') = '2025-03-04'", `ts >= ${day(1)} AND ts < ${day(2)}`],
    ["now() - ts < 1000", `ts >= ${NOW - 999}`],
    [`dateTrunc('DAY', ts, 'MILLISECONDS', 'Europe/Paris') >= ${day(1)}`, `ts >= ${day(2) - 3_600_000}`],
    ["toDateTime(ts, 'dd/MM/yyyy') > '04/03/2025'", null],
    ["hour(ts) = 5", null],
    ["toEpochDays(ts) IN (20150, 20152)", null],
  ])("%s", (filter, rewrite) => {
    expect(findings(filter)).toMatchObject([{ code: "FILTER_NOT_PRUNABLE", rewrite }]);
  });

  test("the advice is in the column's format", () => {
    const [finding] = findings(`fromDateTime(ts, 'yyyy-MM-dd') > ${day(1)}`, dates);
    expect(finding.advice).toContain("ts >= '2025-03-05'");
  });

  test("dateTrunc is one before Pinot 1.4", () => {
    const on = (pinotVersion) =>
      findings(`dateTrunc('DAY', ts) >= ${day(2)}`, schemaOf(undefined, undefined, { pinotVersion }));
    expect(on("1.3.0")).toMatchObject([{ code: "FILTER_NOT_PRUNABLE", rewrite: `ts >= ${day(2)}` }]);
    expect(on("1.10.0")).toEqual([]);
  });

  test("a hybrid table's boundary does not hide it", () => {
    const boundary = { side: "offline", value: String(day(3)) };
    expect(findings("toEpochDays(ts) = 20150", undefined, { boundary })).toMatchObject([
      { code: "FILTER_NOT_PRUNABLE" },
    ]);
  });
});

test.each([
  [`ts >= ${day(2) / 1000}`, undefined, "seconds", String(day(2))],
  ["ts > ago('PT12H')", seconds, "milliseconds", String(day(7) / 1000)],
  [`ts < '${day(2)}000'`, undefined, "microseconds", String(day(2))],
  ["ts > ago('PT12H')", schemaOf("SIMPLE_DATE_FORMAT|yyyyMMdd", "INT"), "milliseconds", "20250310"],
])("a bound in another unit: %s", (filter, schema, looksLike, meant) => {
  expect(findings(filter, schema)).toMatchObject([
    { code: "UNIT_MISMATCH", looksLike, advice: expect.stringContaining(meant) },
  ]);
});

describe("rows that may be missing", () => {
  test.each([
    [`ts IN (${day(5)}, ${day(1)}) AND ts <= ${day(3)}`, undefined, "unsorted_in", ["consuming", "day1"]],
    [`NOT (ts >= ${day(5)} AND city = 'Oslo')`, undefined, "not_over_and", ["day5", "day6"]],
    [`dateTrunc('WEEK', ts) = ${day(0)}`, undefined, "date_trunc", ["day4", "day5", "day6"]],
    [`dateTrunc('DAY', ts, 'SECONDS') <= ${day(1) / 1000}`, seconds, "date_trunc", ["day0", "day1"]],
    [`ts > ${day(6) - 1}005`, schemaOf("EPOCH|MICROSECONDS"), "sub_millisecond", ["day5"]],
  ])("%s", (filter, schema, cause, segments) => {
    expect(findings(filter, schema)).toMatchObject([
      { code: "ROWS_MAY_BE_MISSING", cause, segments, count: segments.length },
    ]);
  });

  test("a hybrid table's boundary supplies the AND", () => {
    const boundary = { side: "offline", value: String(day(3)) };
    expect(findings(`ts IN (${day(5)}, ${day(1)})`, undefined, { boundary })).toMatchObject([
      { segments: ["consuming", "day1"] },
    ]);
  });

  test.each([
    ["EPOCH|MILLISECONDS", 1n],
    ["EPOCH|MICROSECONDS", 500n],
  ])("on %s, every segment with a matching row is routed or named", (format, step) => {
    const schema = schemaOf(format);
    const rows = Array.from({ length: 24 }, (_, i) => BigInt(i) * step).flatMap((ts) =>
      ["Oslo", "Lima"].map((city) => ({ ts, city })),
    );
    const millis = (ts) => (step === 1n ? ts : ts / 1000n);
    const index = SegmentIndex.of(
      rows.map(({ ts }, i) => ({ name: String(i), interval: { min: millis(ts), max: millis(ts) } })),
    );
    const times = fc.bigInt(0n, 23n).map((n) => ({ sql: String(n * step), value: n * step }));
    const property = fc.property(filters(times), ({ sql, matches }) => {
      const plan = planWhere(sql, schema);
      const routed = namesOf(index.list(plan.windows));
      const named = findingsOf(plan, index).flatMap((finding) => finding.segments ?? []);
      expect(named.filter((name) => routed.includes(name))).toEqual([]);
      expect(rows.filter((row, i) => matches(row) && ![...routed, ...named].includes(String(i)))).toEqual([]);
    });
    fc.assert(property, { seed: 4, numRuns: 1000 });
  });
});
