import { z } from "zod";
import { db, Prisma } from "@/lib/db/client";
import { clusterSql } from "@/lib/db/cluster-filter";
import { likePattern, sql, type Sql } from "@/lib/db/sql";
import { type Page, type Paging, readCursor, toPage } from "@/lib/http/list-query";
import type { ChartScope } from "@/lib/http/range-query";
import { name } from "@/lib/ingest/fields";
import type { Finding } from "../../rules/findings";
import { inflationOf } from "../../rules/readings";
import type { UnknownReason } from "../../rules/route";
import { splitTableName } from "../../rules/table-name";
import { type Verdict, VERDICTS } from "../../rules/verdict";
import { NEWEST } from "../history";
import { QUERY_ROW, type QueryRow } from "../queries";
import { eachStretch } from "../stretches";

const LISTED_SQL_LENGTH = 1000;

export interface QuerySummary {
  cluster: string;
  broker: string;
  requestId: string;
  time: string;
  table: string | null;
  sql: string;
  federated: boolean;
  observed: number;
  processed: number | null;
  expected: number | null;
  expectedByCluster: Record<string, number> | null;
  inflation: number | null;
  verdict: Verdict;
  reason: UnknownReason | null;
  findings: Finding[];
}

export interface QueryFilters extends Partial<ChartScope>, Paging {
  table?: string;
  broker?: string;
  verdict?: Verdict;
  shape?: string;
  search?: string;
  order: "oldest" | "newest";
}

export function summaryOf({ report, time, verdict, outcome }: QueryRow): QuerySummary {
  const { cluster, broker, requestId, numSegmentsQueried: observed } = report;
  const { federated, findings, expected = null } = outcome;
  return {
    cluster,
    broker,
    requestId,
    time: new Date(time).toISOString(),
    table: outcome.table || null,
    sql: report.sql.slice(0, LISTED_SQL_LENGTH),
    federated,
    observed,
    processed: report.numSegmentsProcessed ?? null,
    expected,
    expectedByCluster: outcome.expectedByCluster ?? null,
    inflation: expected === null ? null : inflationOf(observed, expected),
    verdict,
    reason: outcome.reason ?? null,
    findings,
  };
}

const cursorKey = z.tuple([z.int().min(0), name, z.guid()]);

function conditionsOf({ from = 0, to = NEWEST, broker, shape, search, order, cursor }: QueryFilters): Sql[] {
  const conditions = [sql`time_ms >= ${from} AND time_ms <= ${to}`];
  if (broker) conditions.push(sql`report ->> 'broker' = ${broker}`);
  if (shape) conditions.push(sql`outcome ->> 'shapeId' = ${shape}`);
  if (search) {
    conditions.push(
      sql`concat_ws(' ', report ->> 'broker', request_id, report ->> 'sql') ILIKE ${likePattern(search)}`,
    );
  }
  const after = readCursor(cursor, cursorKey);
  if (after) {
    const [time, requestId, subjectId] = after;
    const beyond = Prisma.raw(order === "oldest" ? ">" : "<");
    conditions.push(sql`time_ms ${beyond}= ${time} AND (time_ms, length(request_id), request_id, subject_id) ${beyond}
      (${time}::bigint, length(${requestId}::text), ${requestId}::text, ${subjectId}::uuid)`);
  }
  return conditions;
}

/** Reads a page from each table's and verdict's own stretch of the index, so that the cost does not follow history. */
export async function listQueries(filters: QueryFilters): Promise<Page<QuerySummary>> {
  const { cluster, table, verdict, order, limit } = filters;
  const direction = Prisma.raw(order === "oldest" ? "ASC" : "DESC");
  const sorted = sql`ORDER BY time_ms ${direction}, length(request_id) ${direction}, request_id ${direction},
    subject_id ${direction} LIMIT ${limit + 1}`;
  const ofTable = table ? sql`lower(name) = lower(${splitTableName(table).name})` : sql`true`;
  const tables = await db().$queryRaw<{ id: string }[]>`
    SELECT subject_id AS id FROM routing_tables WHERE ${clusterSql(cluster)} AND ${ofTable}`;
  const conditions = Prisma.join(conditionsOf(filters), " AND ");
  const pages = await eachStretch(
    db(),
    tables.map(({ id }) => id),
    verdict ? [verdict] : VERDICTS,
    (isInStretch) => sql`SELECT * FROM routing_queries WHERE ${isInStretch} AND ${conditions} ${sorted}`,
  );
  const rows = await db().$queryRaw<QueryRow[]>`SELECT ${QUERY_ROW} FROM ${pages} q ${sorted}`;
  const { items, next } = toPage(rows, limit, ({ time, requestId, subjectId }) => [time, requestId, subjectId]);
  return { items: items.map(summaryOf), next };
}
