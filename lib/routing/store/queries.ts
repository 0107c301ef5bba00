import { hash } from "node:crypto";
import type { StoreOutcome } from "@/lib/area";
import { Prisma } from "@/lib/db/client";
import type { Transaction } from "@/lib/db/transaction";
import type { Work } from "@/lib/work";
import type { QueryRecord } from "../records";
import { expectedByCluster } from "../rules/expectation";
import type { Finding } from "../rules/findings";
import { type ParsedQuery, type Refusal, parseQuery } from "../rules/pruning";
import { queryEvidence } from "../rules/readings";
import type { UnknownReason } from "../rules/route";
import { type Judgement, type Verdict, judgeQuery, wastedSegments } from "../rules/verdict";
import { loadCatalogs } from "./history";
import type { RouteEvidence } from "./routes";
import { brokerIdOf, tableIdOf } from "./tables";
import { jsonRows } from "./json-rows";

const MAX_TABLE_NAME = 512;
const MAX_SHAPE_LENGTH = 2000;
const UNREAD_SHAPE = "(SQL that could not be replayed)";

export interface ReadQuery {
  report: QueryRecord;
  parsed: ParsedQuery | Refusal;
  cluster: string;
  /** Empty when it is not known. */
  table: string;
  time: number;
}

/** What is kept of a judgement. */
export interface QueryOutcome {
  table: string;
  shapeId: string;
  federated: boolean;
  findings: Finding[];
  wasted: number;
  reason?: UnknownReason;
  detail?: string;
  expected?: number;
  expectedByCluster?: Record<string, number>;
  slack?: number;
  awaitsSnapshot?: true;
}

export interface QueryRow {
  subjectId: string;
  requestId: string;
  tableId: string;
  time: number;
  report: QueryRecord;
  verdict: Verdict;
  isClose: boolean;
  outcome: QueryOutcome;
}

export interface JudgedQuery {
  row: QueryRow;
  shape: string;
  judgement: Judgement;
}

export function readQueries(reports: QueryRecord[]): ReadQuery[] {
  const bySql = new Map<string, ParsedQuery | Refusal>();
  return reports.map((report) => {
    const parsed = bySql.get(report.sql) ?? parseQuery(report.sql);
    bySql.set(report.sql, parsed);
    // SQL that was cut short may end in the middle of its table's name.
    const table = (parsed.ok && !report.sqlTruncated ? parsed.table : (report.table ?? parsed.table)) ?? "";
    return {
      report,
      parsed,
      cluster: report.cluster,
      table: table.length > MAX_TABLE_NAME ? "" : table,
      time: report.time,
    };
  });
}

function outcomeOf(table: string, shapeId: string, judgement: Judgement): QueryOutcome {
  const { federated, findings } = judgement;
  const outcome: QueryOutcome = { table, shapeId, federated, findings, wasted: wastedSegments(judgement) };
  if (judgement.verdict === "unknown")
    return Object.assign(outcome, { reason: judgement.reason, detail: judgement.detail });
  outcome.expected = judgement.expected;
  outcome.expectedByCluster = expectedByCluster(judgement.shares);
  outcome.slack = judgement.slack;
  if (judgement.isClose && !judgement.isSettled) outcome.awaitsSnapshot = true;
  return outcome;
}

export async function judgeQueries(tx: Transaction, queries: ReadQuery[]): Promise<JudgedQuery[]> {
  const catalogAt = await loadCatalogs(tx, queries);
  const shapeIds = new Map<string, string>();
  return queries.map(({ report, parsed, cluster, table, time }) => {
    const judgement = judgeQuery(report, parsed, catalogAt(time));
    const shape = parsed.ok ? parsed.shape : UNREAD_SHAPE;
    const shapeId = shapeIds.get(shape) ?? hash("sha256", shape).slice(0, 16);
    shapeIds.set(shape, shapeId);
    const row: QueryRow = {
      subjectId: brokerIdOf(cluster, report.broker),
      requestId: report.requestId,
      tableId: tableIdOf(cluster, table),
      time,
      report,
      verdict: judgement.verdict,
      isClose: judgement.verdict !== "unknown" && judgement.isClose,
      outcome: outcomeOf(table, shapeId, judgement),
    };
    return { row, shape: shape.slice(0, MAX_SHAPE_LENGTH), judgement };
  });
}

export function routeEvidenceOf({ row, judgement }: JudgedQuery): RouteEvidence {
  const { tableId, time, report } = row;
  const evidence = queryEvidence(report.requestId, time, report.numSegmentsQueried, judgement);
  return { tableId, broker: report.broker, route: judgement.federated ? "federated" : "local", time, evidence };
}

/** Inserts the queries that are new, and gives the outcome of each. */
export async function insertQueries(work: Work, queries: JudgedQuery[]): Promise<Map<QueryRecord, StoreOutcome>> {
  const firsts = new Map<string, QueryRow>();
  for (const { row } of queries)
    if (!firsts.has(row.subjectId + row.requestId)) firsts.set(row.subjectId + row.requestId, row);
  if (firsts.size === 0) return new Map();
  const [{ keys }] = await work.tx.$queryRaw<[{ keys: string[] | null }]>`
    WITH inserted AS (
      INSERT INTO routing_queries (subject_id, request_id, table_id, time_ms, report, verdict, is_close, outcome, received_at)
      SELECT *, ${work.now}::timestamptz FROM json_to_recordset(${jsonRows([...firsts.values()])}::json) AS given (
        "subjectId" uuid, "requestId" text, "tableId" uuid, time bigint, report json, verdict text, "isClose" boolean, outcome json)
      ON CONFLICT DO NOTHING RETURNING subject_id::text || request_id AS key
    ) SELECT json_agg(key) AS keys FROM inserted`;
  const inserted = new Set(keys?.map((key) => firsts.get(key)));
  return new Map(queries.map(({ row }) => [row.report, inserted.has(row) ? "accepted" : "duplicate"]));
}

export async function updateQueries(tx: Transaction, rows: QueryRow[]): Promise<void> {
  if (rows.length === 0) return;
  const changes = rows.map((row) => ({ ...row, report: undefined }));
  await tx.$executeRaw`
    UPDATE routing_queries q SET table_id = given."tableId", verdict = given.verdict, is_close = given."isClose", outcome = given.outcome
    FROM json_to_recordset(${jsonRows(changes)}::json) AS given (
      "subjectId" uuid, "requestId" text, "tableId" uuid, verdict text, "isClose" boolean, outcome json)
    WHERE q.subject_id = given."subjectId" AND q.request_id = given."requestId"`;
}

export const QUERY_ROW = Prisma.sql`subject_id AS "subjectId", request_id AS "requestId", table_id AS "tableId",
  time_ms::float8 AS time, report, verdict, is_close AS "isClose", outcome`;
