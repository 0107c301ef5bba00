import { jsonRows } from "@/lib/db/json-rows";
import { sql, type Sql } from "@/lib/db/sql";
import type { Transaction } from "@/lib/db/transaction";
import { groupBy } from "@/lib/shared/group-by";
import type { Work } from "@/lib/work";
import { couldShow, type Evidence, type Problem, readingOf, type RouteKind } from "../rules/readings";
import { lastReadingAt, type RouteStatus, routeStatus, type Streaks } from "../rules/status";
import { advanceStreak, NO_STREAK } from "../rules/streak";
import { routeSignal } from "./signals";
import type { TableRow } from "./tables";

export interface RouteKey {
  tableId: string;
  broker: string;
  route: RouteKind;
}

export interface RouteEvidence extends RouteKey {
  time: number;
  /** Null for a probe that could not be judged. */
  evidence: Evidence | null;
  startedAt?: number;
  brokerUrl?: string;
}

export interface RouteRow extends RouteKey, RouteStatus {
  streaks: Streaks;
  startedAt: number | null;
  brokerUrl: string | null;
}

export function routesOf(tableIds: string[]): Sql {
  return sql`
    SELECT subject_id AS "tableId", broker, route, status, streaks, last_report_ms::float8 AS "lastReportAt",
      last_reading_ms::float8 AS "lastReadingAt", started_ms::float8 AS "startedAt", broker_url AS "brokerUrl"
    FROM routing_routes WHERE subject_id = ANY(${tableIds}::uuid[]) ORDER BY broker, route`;
}

export function readRoutes(tx: Transaction, tableIds: string[]): Promise<RouteRow[]> {
  return tx.$queryRaw(routesOf(tableIds));
}

function keyOf({ tableId, route, broker }: RouteKey): string {
  return `${tableId} ${route} ${broker}`;
}

function advanceRoute(work: Work, table: TableRow, row: RouteRow, reports: RouteEvidence[]): void {
  for (const { time, startedAt, brokerUrl } of reports) {
    row.lastReportAt = Math.max(row.lastReportAt, time);
    if (startedAt) row.startedAt = Math.max(row.startedAt ?? 0, startedAt);
    row.brokerUrl = brokerUrl ?? row.brokerUrl;
  }
  const evidence = reports.flatMap((report) => report.evidence ?? []);
  const problems = new Set<Problem>(["inflated", ...(Object.keys(row.streaks) as Problem[])]);
  for (const each of evidence) for (const problem of each.problems) problems.add(problem);
  for (const problem of problems) {
    const readings = evidence.map((each) => readingOf(each, problem, table.thresholds));
    const { streak, events } = advanceStreak(
      row.streaks[problem] ?? NO_STREAK,
      readings,
      table.thresholds,
      couldShow(problem),
    );
    row.streaks[problem] = streak;
    for (const event of events) {
      work.signals.push(routeSignal(table, row, problem, streak, event));
    }
  }
  if (evidence.length > 0) row.status = routeStatus(row.streaks, evidence, row.status);
  row.lastReadingAt = lastReadingAt(row.streaks);
}

/** Feeds judged queries and probes to their routes' streaks, tells incidents, and gives the statement that saves them. */
export function advanceRoutes(
  work: Work,
  tables: Map<string, TableRow>,
  stored: RouteRow[],
  reports: RouteEvidence[],
): Sql {
  const rows = new Map(stored.map((row) => [keyOf(row), row]));
  const changed = [...groupBy(reports, keyOf)].map(([key, ofRoute]) => {
    const { tableId, broker, route } = ofRoute[0];
    const blank = { status: "unchecked", lastReportAt: 0, lastReadingAt: 0, startedAt: null, brokerUrl: null } as const;
    const row = rows.get(key) ?? { tableId, broker, route, ...blank, streaks: {} };
    advanceRoute(work, tables.get(tableId)!, row, ofRoute);
    return row;
  });
  return sql`
    INSERT INTO routing_routes (subject_id, broker, route, status, streaks, last_report_ms, last_reading_ms, started_ms, broker_url,
      received_at)
    SELECT *, ${work.now}::timestamptz FROM json_to_recordset(${jsonRows(changed)}::json) AS given (
      "tableId" uuid, broker text, route text, status text, streaks json, "lastReportAt" bigint, "lastReadingAt" bigint,
      "startedAt" bigint, "brokerUrl" text)
    ON CONFLICT (subject_id, broker, route) DO UPDATE SET status = excluded.status, streaks = excluded.streaks,
      last_report_ms = excluded.last_report_ms, last_reading_ms = excluded.last_reading_ms,
      started_ms = excluded.started_ms, broker_url = excluded.broker_url, received_at = excluded.received_at`;
}
