import { jsonRows } from "@/lib/db/json-rows";
import { sql, type Sql } from "@/lib/db/sql";
import { HOUR_MS, MINUTE_MS } from "@/lib/shared/units";
import { floorTo } from "@/lib/totals/grains";
import type { Work } from "@/lib/work";
import type { JudgedQuery, QueryRow } from "./queries";

const NO_SUMS = {
  queries: 0,
  observed: 0,
  wasted: 0,
  judged: 0,
  judgedObserved: 0,
  expected: 0,
  /** Charts keep this in place of the observed count: it is mostly 0, which costs no write. */
  excess: 0,
  processed: 0,
  withProcessed: 0,
};
export type Measure = keyof typeof NO_SUMS;

/** One series for each table, named by its id. */
export const TABLE_MEASURES = ["queries", "wasted", "excess", "expected"] as const;
/** For one table, one series for each broker and measure. */
const BROKER_MEASURES = ["judged", "excess", "expected", "processed", "withProcessed"] as const;
export const BROKER_METRIC = "routing.brokers";

export function tableMetric(measure: (typeof TABLE_MEASURES)[number]): string {
  return `routing.${measure}`;
}

interface Counted {
  row: QueryRow;
  sign: 1 | -1;
  shape?: string;
}

interface Group extends Counted {
  sums: typeof NO_SUMS;
  codes: Set<string>;
}

function sumBy(queries: Counted[], keyOf: (row: QueryRow) => string): Group[] {
  const groups = new Map<string, Group>();
  for (const query of queries) {
    const { row, sign } = query;
    const key = keyOf(row);
    if (!groups.has(key)) groups.set(key, { row, sign, shape: query.shape, sums: { ...NO_SUMS }, codes: new Set() });
    const { sums, codes } = groups.get(key)!;
    const { numSegmentsQueried, numSegmentsProcessed } = row.report;
    sums.queries += sign;
    sums.observed += sign * numSegmentsQueried;
    sums.wasted += sign * row.outcome.wasted;
    if (sign > 0) for (const { code } of row.outcome.findings) codes.add(code);
    if (row.outcome.expected === undefined) continue;
    sums.judged += sign;
    sums.judgedObserved += sign * numSegmentsQueried;
    sums.expected += sign * row.outcome.expected;
    sums.excess += sign * (numSegmentsQueried - row.outcome.expected);
    if (numSegmentsProcessed === undefined) continue;
    sums.processed += sign * numSegmentsProcessed;
    sums.withProcessed += sign;
  }
  return [...groups.values()];
}

function addShapes(queries: Counted[], now: Date): Sql {
  const groups = sumBy(
    queries,
    ({ tableId, time, outcome }) => `${tableId} ${floorTo(time, HOUR_MS)} ${outcome.shapeId}`,
  );
  const rows = groups.map(({ row, shape = "", sums, codes }) => {
    return {
      id: row.tableId,
      hour: floorTo(row.time, HOUR_MS),
      shapeId: row.outcome.shapeId,
      shape,
      codes: [...codes],
      ...sums,
    };
  });
  return sql`
    INSERT INTO routing_shapes AS s (subject_id, hour_ms, shape_id, shape, codes, queries, observed, judged_observed, expected, wasted,
      received_at)
    SELECT *, ${now}::timestamptz FROM json_to_recordset(${jsonRows(rows)}::json) AS given (id uuid, hour bigint, "shapeId" text, shape text, codes text[],
      queries bigint, observed bigint, "judgedObserved" bigint, expected bigint, wasted bigint)
    ON CONFLICT (subject_id, hour_ms, shape_id) DO UPDATE SET codes = s.codes || ARRAY(SELECT unnest(excluded.codes) EXCEPT SELECT unnest(s.codes)),
      queries = s.queries + excluded.queries, observed = s.observed + excluded.observed,
      judged_observed = s.judged_observed + excluded.judged_observed, expected = s.expected + excluded.expected,
      wasted = s.wasted + excluded.wasted, received_at = excluded.received_at`;
}

/** Adds queries to the chart totals, takes back their earlier judgements, and gives the statement that does so by shape. */
export function countQueries(work: Work, added: JudgedQuery[], removed: QueryRow[]): Sql {
  const queries = [
    ...added.map(({ row, shape }): Counted => ({ row, shape, sign: 1 })),
    ...removed.map((row): Counted => ({ row, sign: -1 })),
  ];
  for (const { row, sums } of sumBy(
    queries,
    (each) => `${each.tableId} ${floorTo(each.time, MINUTE_MS)} ${each.subjectId}`,
  )) {
    const {
      tableId,
      time,
      report: { cluster, broker },
    } = row;
    for (const measure of TABLE_MEASURES.filter((each) => sums[each] !== 0)) {
      work.totals.push({ metric: tableMetric(measure), cluster, series: tableId, time, value: sums[measure] });
    }
    for (const measure of BROKER_MEASURES.filter((each) => sums[each] !== 0)) {
      work.totals.push({
        metric: BROKER_METRIC,
        subject: tableId,
        cluster,
        series: `${measure} ${broker}`,
        time,
        value: sums[measure],
      });
    }
  }
  return addShapes(queries, work.now);
}
