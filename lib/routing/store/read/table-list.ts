import { db } from "@/lib/db/client";
import { clusterSql } from "@/lib/db/cluster-filter";
import { likePattern } from "@/lib/db/sql";
import type { Page, Paging } from "@/lib/http/list-query";
import type { ChartScope } from "@/lib/http/range-query";
import { pointsByName, readTotals, sumOf } from "@/lib/totals/read";
import type { Finding } from "../../rules/findings";
import { type Status, STATUSES, tableStatus } from "../../rules/status";
import { TABLE_MEASURES, tableMetric } from "../totals";
import { inflationFrom } from "./charts";
import { rankedPage } from "./ranked-page";
import { readWasteCodes } from "./shapes";

interface TableState {
  id: string;
  cluster: string;
  table: string;
  isLogical: boolean;
  lastReportAt: string;
  status: Status;
}

export interface TableSummary extends Omit<TableState, "id"> {
  queries: number;
  wasted: number;
  inflation: number | null;
  /** The findings of the queries that make up `wasted`. */
  codes: Finding["code"][];
}

export interface TableListPage extends Page<TableSummary> {
  /** Over every page. */
  counts: Record<Status, number>;
}

export async function readTableStates(cluster?: string, search = ""): Promise<TableState[]> {
  type Row = Omit<TableState, "status" | "lastReportAt"> & {
    lastReportAt: number;
    routes: Parameters<typeof tableStatus>[0] | null;
  };
  const rows = await db().$queryRaw<Row[]>`
    SELECT subject_id AS id, cluster, name AS "table", cardinality(members) > 0 AS "isLogical", last_report_ms::float8 AS "lastReportAt",
      (SELECT json_agg(json_build_object('status', status, 'lastReportAt', r.last_report_ms, 'lastReadingAt', last_reading_ms))
        FROM routing_routes r WHERE r.subject_id = t.subject_id) AS routes
    FROM routing_tables t WHERE ${clusterSql(cluster)} AND name <> '' AND name ILIKE ${likePattern(search)}
    ORDER BY name, cluster`;
  return rows.map(({ routes, lastReportAt, ...table }) => {
    return {
      ...table,
      lastReportAt: new Date(lastReportAt).toISOString(),
      status: tableStatus(routes ?? [], Date.now()),
    };
  });
}

/** Worst first. */
export async function listTables({
  search,
  limit,
  cursor,
  ...scope
}: ChartScope & Paging & { search?: string }): Promise<TableListPage> {
  const tables = await readTableStates(scope.cluster, search);
  const [queries, wasted, excess, expected] = await Promise.all(
    TABLE_MEASURES.map(async (measure) => pointsByName(await readTotals({ metric: tableMetric(measure), ...scope }))),
  );
  const summaries = tables
    .map((table) => {
      const { id } = table;
      const inflation = inflationFrom(sumOf(expected.get(id)), sumOf(excess.get(id)));
      return { ...table, queries: sumOf(queries.get(id)), wasted: sumOf(wasted.get(id)), inflation };
    })
    .sort(
      (left, right) => STATUSES.indexOf(left.status) - STATUSES.indexOf(right.status) || right.wasted - left.wasted,
    );
  const page = await rankedPage({ limit, cursor }, (offset, count) => summaries.slice(offset, offset + count));
  const codes = await readWasteCodes(
    page.items.flatMap(({ id, wasted }) => (wasted > 0 ? id : [])),
    scope,
  );
  const counts = STATUSES.map((status) => [status, tables.filter((table) => table.status === status).length]);
  return {
    ...page,
    items: page.items.map(({ id, ...table }) => ({ ...table, codes: codes.get(id) ?? [] })),
    counts: Object.fromEntries(counts) as TableListPage["counts"],
  };
}
