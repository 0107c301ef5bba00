import { deflateRawSync, inflateRawSync } from "node:zlib";
import { jsonRows } from "@/lib/db/json-rows";
import type { Transaction } from "@/lib/db/transaction";
import type { Work } from "@/lib/work";
import type { ProbeRecord } from "../records";
import { judgeProbe, type ProbeResult } from "../rules/probe";
import { probeEvidence, type RouteKind } from "../rules/readings";
import type { Catalog, Unknown } from "../rules/route";
import { splitTableName } from "../rules/table-name";
import { withCatalogs } from "./catalogs";
import type { History } from "./history";
import type { RouteEvidence, RouteKey } from "./routes";

export interface JudgedProbe extends RouteEvidence {
  report: ProbeRecord;
  stuckCount: number | null;
}

export interface NewestProbe extends Omit<RouteKey, "tableId"> {
  time: number;
  result: ProbeResult | Unknown;
}

interface ProbeRow {
  report: Uint8Array;
  stuckCount: number | null;
}

function routeOf({ segments, table }: ProbeRecord): RouteKind {
  if (!segments) return "federated";
  return splitTableName(table).type === "OFFLINE" ? "offline" : "local";
}

function unpackReport({ report }: ProbeRow): ProbeRecord {
  return JSON.parse(inflateRawSync(report).toString());
}

function judge(report: ProbeRecord, catalog: Catalog, tableId: string): JudgedProbe {
  const { broker, time, brokerStartedAt: startedAt, brokerUrl } = report;
  const route = routeOf(report);
  const result = judgeProbe(report, catalog);
  const judged =
    "reason" in result
      ? { stuckCount: null, evidence: null }
      : { stuckCount: result.stuckCount, evidence: probeEvidence(time, result, route === "federated") };
  return { tableId, broker, route, time, startedAt, brokerUrl, report, ...judged };
}

export function judgeProbes(tx: Transaction, reports: ProbeRecord[], history?: History): Promise<JudgedProbe[]> {
  return withCatalogs(tx, reports, judge, history);
}

function keyOf({ tableId, route, time, broker }: RouteKey & { time: number }): string {
  return `${tableId} ${route} ${time} ${broker}`;
}

/** Inserts the probes that are new, and gives those. */
export async function insertProbes(work: Work, probes: JudgedProbe[]): Promise<JudgedProbe[]> {
  if (probes.length === 0) return [];
  const rows = probes.map(({ tableId, broker, route, time, stuckCount, report }) => {
    return {
      tableId,
      broker,
      route,
      time,
      stuckCount,
      report: deflateRawSync(JSON.stringify(report)).toString("base64"),
    };
  });
  const inserted = await work.tx.$queryRaw<(RouteKey & { time: number })[]>`
    INSERT INTO routing_probes (subject_id, broker, route, time_ms, stuck_count, report, received_at)
    SELECT "tableId", broker, route, time, "stuckCount", decode(report, 'base64'), ${work.now}::timestamptz
    FROM json_to_recordset(${jsonRows(rows)}::json) AS given (
      "tableId" uuid, broker text, route text, time bigint, "stuckCount" int, report text)
    ON CONFLICT DO NOTHING RETURNING subject_id AS "tableId", broker, route, time_ms::float8 AS time`;
  const fresh = new Set(inserted.map(keyOf));
  return probes.filter((probe) => fresh.delete(keyOf(probe)));
}

/** Judges a span of probes again, and gives those whose result changed. */
export async function recheckProbes(
  tx: Transaction,
  tableIds: string[],
  from: number,
  until: number,
): Promise<JudgedProbe[]> {
  const rows = await tx.$queryRaw<ProbeRow[]>`
    SELECT p.report, p.stuck_count AS "stuckCount" FROM routing_routes r JOIN routing_probes p USING (subject_id, broker, route)
    WHERE r.subject_id = ANY(${tableIds}::uuid[]) AND p.time_ms >= ${from} AND p.time_ms < ${until}`;
  const judged = await judgeProbes(tx, rows.map(unpackReport));
  const changed = judged.filter(({ stuckCount }, index) => stuckCount !== rows[index].stuckCount);
  if (changed.length === 0) return [];
  const updates = changed.map((probe) => ({ ...probe, report: undefined, evidence: undefined }));
  await tx.$executeRaw`
    UPDATE routing_probes p SET stuck_count = given."stuckCount"
    FROM json_to_recordset(${jsonRows(updates)}::json) AS given ("tableId" uuid, broker text, route text, time bigint, "stuckCount" int)
    WHERE (p.subject_id, p.broker, p.route, p.time_ms) = (given."tableId", given.broker, given.route, given.time)`;
  return changed;
}

/** Each route's newest probe up to a time. */
export async function newestProbes(tx: Transaction, tableId: string, until: number): Promise<NewestProbe[]> {
  const rows = await tx.$queryRaw<ProbeRow[]>`
    SELECT p.report FROM routing_routes r CROSS JOIN LATERAL (
      SELECT report FROM routing_probes
      WHERE subject_id = r.subject_id AND broker = r.broker AND route = r.route AND time_ms <= ${until}
      ORDER BY time_ms DESC LIMIT 1
    ) p WHERE r.subject_id = ${tableId}::uuid ORDER BY r.broker, r.route`;
  return withCatalogs(tx, rows.map(unpackReport), (report, catalog) => {
    return { broker: report.broker, route: routeOf(report), time: report.time, result: judgeProbe(report, catalog) };
  });
}
