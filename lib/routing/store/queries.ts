import { hash } from "node:crypto";
import { queryInBulk } from "@/lib/db/bulk";
import { jsonLines, jsonRows } from "@/lib/db/json-rows";
import { sql, type Sql } from "@/lib/db/sql";
import type { Transaction } from "@/lib/db/transaction";
import type { Work } from "@/lib/work";
import { MAX_NAME_LENGTH } from "../limits";
import type { QueryRecord } from "../records";
import { expectedByCluster } from "../rules/expectation";
import type { Finding } from "../rules/findings";
import { type ParsedQuery, parseQuery, type Refusal } from "../rules/pruning";
import { type Evidence, queryEvidence } from "../rules/readings";
import type { Catalog, UnknownReason } from "../rules/route";
import { type Judgement, judgeQuery, type Verdict, wastedSegments } from "../rules/verdict";
import { withCatalogs } from "./catalogs";
import type { History } from "./history";
import type { RouteEvidence } from "./routes";
import { brokerIdOf } from "./tables";

const MAX_SHAPE_LENGTH = 2000;
const UNREAD_SHAPE = "(SQL that could not be replayed)";

export interface ParsedReport {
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
  /** The next snapshot explains the difference. */
  hasTableChanged?: true;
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
  evidence: Evidence;
}

/** A client may choose the database with a header, and then only the broker's log names it. */
function inLoggedDatabase(query: ParsedQuery | Refusal, logged: string | undefined): ParsedQuery | Refusal {
  const database = logged?.slice(0, logged.indexOf(".") + 1);
  return database && query.ok && !query.table.includes(".") ? { ...query, table: database + query.table } : query;
}

export function parseReports(reports: QueryRecord[]): ParsedReport[] {
  const bySql = new Map<string, ParsedQuery | Refusal>();
  return reports.map((report) => {
    const written = bySql.get(report.sql) ?? parseQuery(report.sql);
    bySql.set(report.sql, written);
    const parsed = inLoggedDatabase(written, report.table);
    // SQL that was cut short may end in the middle of its table's name.
    const table = (parsed.ok && !report.sqlTruncated ? parsed.table : (report.table ?? parsed.table)) ?? "";
    return {
      report,
      parsed,
      cluster: report.cluster,
      table: table.length > MAX_NAME_LENGTH ? "" : table,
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
  if (judgement.nextSnapshot) outcome.hasTableChanged = true;
  return outcome;
}

export function judgeQueries(tx: Transaction, queries: ParsedReport[], history?: History): Promise<JudgedQuery[]> {
  const shapes = new Map<string, { id: string; text: string }>();
  function shapeOf(text: string): { id: string; text: string } {
    let shape = shapes.get(text);
    if (!shape)
      shapes.set(text, (shape = { id: hash("sha256", text).slice(0, 16), text: text.slice(0, MAX_SHAPE_LENGTH) }));
    return shape;
  }
  function judge(
    { report, parsed, cluster, table, time }: ParsedReport,
    catalog: Catalog,
    tableId: string,
  ): JudgedQuery {
    const judgement = judgeQuery(report, parsed, catalog);
    const shape = shapeOf(parsed.ok ? parsed.shape : UNREAD_SHAPE);
    const row: QueryRow = {
      subjectId: brokerIdOf(cluster, report.broker),
      requestId: report.requestId,
      tableId,
      time,
      report,
      verdict: judgement.verdict,
      isClose: judgement.verdict !== "unknown" && (judgement.isClose || judgement.mayBeChange),
      outcome: outcomeOf(table, shape.id, judgement),
    };
    const evidence = queryEvidence(report.requestId, time, report.numSegmentsQueried, judgement);
    return { row, shape: shape.text, evidence };
  }
  return withCatalogs(tx, queries, judge, history);
}

export function routeEvidenceOf({ row: { tableId, time, report, outcome }, evidence }: JudgedQuery): RouteEvidence {
  return { tableId, broker: report.broker, route: outcome.federated ? "federated" : "local", time, evidence };
}

/** Inserts the queries that are new, and gives those. */
export async function insertQueries(work: Work, queries: JudgedQuery[]): Promise<JudgedQuery[]> {
  const keyOf = ({ row }: JudgedQuery): string => row.subjectId + row.requestId;
  if (queries.length === 0) return [];
  const rows = queries.map(({ row }) => row);
  // A column as lines of text costs Postgres one pass, where rows of JSON cost it three.
  const lines = (text: string): Sql => sql`string_to_array(${text}, E'\\n')`;
  const column = (value: (row: QueryRow) => unknown): Sql => lines(rows.map(value).join("\n"));
  const [{ keys }] = await queryInBulk<{ keys: string[] | null }>(
    work.tx,
    sql`
    WITH inserted AS (
      INSERT INTO routing_queries (subject_id, request_id, table_id, time_ms, report, verdict, is_close, outcome, received_at)
      SELECT *, ${work.now}::timestamptz FROM ROWS FROM (
        unnest(${column((row) => row.subjectId)}::uuid[]),
        json_array_elements_text(${JSON.stringify(rows.map((row) => row.requestId))}::json),
        unnest(${column((row) => row.tableId)}::uuid[]),
        unnest(${column((row) => row.time)}::bigint[]),
        unnest(${lines(jsonLines(rows.map((row) => row.report)))}::json[]),
        unnest(${column((row) => row.verdict)}),
        unnest(${column((row) => row.isClose)}::boolean[]),
        unnest(${lines(jsonLines(rows.map((row) => row.outcome)))}::json[]))
      ON CONFLICT DO NOTHING RETURNING subject_id, request_id
    ) SELECT CASE WHEN count(*) < ${rows.length}::int THEN coalesce(json_agg(subject_id::text || request_id), '[]') END AS keys
    FROM inserted`,
  );
  if (keys === null) return queries;
  const inserted = new Set(keys);
  return queries.filter((query) => inserted.delete(keyOf(query)));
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

export const QUERY_ROW = sql`subject_id AS "subjectId", request_id AS "requestId", table_id AS "tableId",
  time_ms::float8 AS time, report, verdict, is_close AS "isClose", outcome`;
