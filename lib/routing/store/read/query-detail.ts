import { db } from "@/lib/db/client";
import { orNotFound } from "@/lib/http/problem";
import { plural } from "@/lib/shared/counts";
import { UNKNOWN_REASONS } from "../../rules/alerts";
import { TABLE_CHANGED_ADVICE } from "../../rules/findings";
import { buildTimeline, inferStuck, type Span, type Timeline } from "../../rules/timeline";
import { judgeQuery } from "../../rules/verdict";
import { loadCatalog } from "../catalogs";
import { newestProbes } from "../probes";
import { parseReports, QUERY_ROW, type QueryRow } from "../queries";
import { brokerIdOf } from "../tables";
import { type QuerySummary, summaryOf } from "./query-list";

export interface QueryKey {
  cluster: string;
  broker: string;
  requestId: string;
}

export interface QueryDetail extends QuerySummary {
  slack: number | null;
  /** For a verdict that no finding explains. */
  explanation: { message: string; advice: string } | null;
  timeline: Timeline | null;
}

function explanationOf({ verdict, report, outcome }: QueryRow): QueryDetail["explanation"] {
  if (outcome.reason) return { message: outcome.detail ?? "", advice: UNKNOWN_REASONS[outcome.reason].advice };
  if (verdict !== "short") return null;
  return {
    message: `The broker left out ${plural((outcome.expected ?? 0) - report.numSegmentsQueried, "segment")} that the filter needs, so rows may be missing.`,
    advice: outcome.hasTableChanged
      ? TABLE_CHANGED_ADVICE
      : "Check the broker's log for unavailable segments. If it stays short, the table's page says what clears it.",
  };
}

/** Replays the query against its table as it then was. */
async function timelineOf(row: QueryRow, span: Span): Promise<Timeline | null> {
  const [query] = parseReports([row.report]);
  const judgement = judgeQuery(row.report, query.parsed, await loadCatalog(db(), query));
  if (judgement.verdict === "unknown") return null;
  if (judgement.verdict !== "inflated" || judgement.nextSnapshot) return buildTimeline(judgement.shares, [], span);
  const probes = await newestProbes(db(), row.tableId, row.time);
  const named = probes.flatMap(({ broker, route, result }) =>
    broker === row.report.broker && route !== "federated" && "stuck" in result ? result.stuck() : [],
  );
  return buildTimeline(judgement.shares, inferStuck(judgement.shares, judgement.excess, named), span, judgement.excess);
}

export async function readQuery({ cluster, broker, requestId }: QueryKey, span: Span): Promise<QueryDetail> {
  const [found] = await db().$queryRaw<QueryRow[]>`
    SELECT ${QUERY_ROW} FROM routing_queries WHERE subject_id = ${brokerIdOf(cluster, broker)}::uuid AND request_id = ${requestId}`;
  const row = orNotFound(found, `Broker ${broker} in ${cluster} has no stored query with the request id ${requestId}.`);
  return {
    ...summaryOf(row),
    sql: row.report.sql,
    slack: row.outcome.slack ?? null,
    explanation: explanationOf(row),
    timeline: await timelineOf(row, span),
  };
}
