import type { Transaction } from "@/lib/db/transaction";
import { floorTo } from "@/lib/totals/grains";
import type { Work } from "@/lib/work";
import { jsonRows } from "./json-rows";
import type { JudgedQuery, QueryRow } from "./queries";

const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;

const NO_SUMS = {
  queries: 0,
  observed: 0,
  wasted: 0,
  judged: 0,
  judgedObserved: 0,
  expected: 0,
  processed: 0,
  withProcessed: 0,
};
export type Measure = keyof typeof NO_SUMS;

/** One series for each table, named by its id. */
export const TABLE_MEASURES = ["queries", "wasted", "judgedObserved", "expected"] as const;
/** For one table, one series for each broker and measure. */
export const BROKER_MEASURES = ["judged", "judgedObserved", "expected", "processed", "withProcessed"] as const;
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
    if (!groups.has(key)) groups.set(key, { ...query, sums: { ...NO_SUMS }, codes: new Set() });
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
    if (numSegmentsProcessed === undefined) continue;
    sums.processed += sign * numSegmentsProcessed;
    sums.withProcessed += sign;
  }
  return [...groups.values()];
}

async function addShapes(tx: Transaction, queries: Counted[]): Promise<void> {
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
  await tx.$executeRaw`
    INSERT INTO routing_shapes AS s (subject_id, hour_ms, shape_id, shape, codes, queries, observed, judged_observed, expected, wasted)
    SELECT * FROM json_to_recordset(${jsonRows(rows)}::json) AS given (id uuid, hour bigint, "shapeId" text, shape text, codes text[],
      queries bigint, observed bigint, "judgedObserved" bigint, expected bigint, wasted bigint)
    ON CONFLICT (subject_id, hour_ms, shape_id) DO UPDATE SET codes = s.codes || ARRAY(SELECT unnest(excluded.codes) EXCEPT SELECT unnest(s.codes)),
      queries = s.queries + excluded.queries, observed = s.observed + excluded.observed,
      judged_observed = s.judged_observed + excluded.judged_observed, expected = s.expected + excluded.expected,
      wasted = s.wasted + excluded.wasted`;
}

/** Adds queries to the chart and shape totals, and takes back their earlier judgements. */
export async function countQueries(work: Work, added: JudgedQuery[], removed: QueryRow[] = []): Promise<void> {
  if (added.length === 0) return;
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
  await addShapes(work.tx, queries);
}
