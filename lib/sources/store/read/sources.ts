import { z } from "zod";
import { db, Prisma } from "@/lib/db/client";
import { clusterSql } from "@/lib/db/cluster-filter";
import { likePattern, sql, type Sql } from "@/lib/db/sql";
import { type Page, type Paging, readCursor, toPage } from "@/lib/http/list-query";
import type { SourceKind } from "../../records";

/** Worst first. */
export const SOURCE_STATES = ["silent", "troubled", "reporting", "finished"] as const;
export type SourceState = (typeof SOURCE_STATES)[number];

export interface SourceItem {
  id: string;
  cluster: string;
  name: string;
  kind: SourceKind;
  state: SourceState;
  version: string | null;
  detail: string | null;
  problems: string[];
  dropped: number;
  rejected: number;
  intervalSeconds: number;
  firstHeardAt: Date;
  lastHeardAt: Date;
}

export interface ListQuery extends Paging {
  cluster?: string;
  search?: string;
}

type SourcesQuery = ListQuery & { state?: SourceState; kind?: SourceKind };
type SourceCounts = Record<SourceState, number>;

export const cursorTime = z.iso.datetime().transform((text) => new Date(text));

/** The place in SOURCE_STATES. */
export function rankAt(now: Date): Sql {
  return sql`CASE WHEN silent_from IS NULL THEN 3 WHEN silent_from <= ${now} THEN 0
    WHEN problems <> '[]' OR dropped > 0 THEN 1 ELSE 2 END`;
}

/** Within a state the order is by first heartbeat, so that rows do not move with every beat. */
export async function listSources(
  query: SourcesQuery,
  now: Date,
): Promise<Page<SourceItem> & { counts: SourceCounts }> {
  const { cluster, search, kind, state, limit } = query;
  const after = readCursor(query.cursor, z.tuple([z.int32(), cursorTime, z.guid()]));
  const pattern = likePattern(search ?? "");
  const matching = sql`
    SELECT *, ${rankAt(now)} AS rank FROM sources WHERE ${clusterSql(cluster)}
    ${kind ? sql`AND kind = ${kind}` : Prisma.empty}
    ${search ? sql`AND (name ILIKE ${pattern} OR detail ILIKE ${pattern})` : Prisma.empty}`;
  const rows = await db().$queryRaw<(Omit<SourceItem, "state"> & { rank: number })[]>`
    SELECT id, cluster, name, kind, rank, version, detail, problems, dropped, interval_seconds AS "intervalSeconds",
      first_heard_at AS "firstHeardAt", last_heard_at AS "lastHeardAt",
      (SELECT coalesce(sum(count), 0) FROM source_rejections
        WHERE source = page.name AND coalesce(cluster, page.cluster) = page.cluster) AS rejected
    FROM (
      SELECT * FROM (${matching}) AS matching WHERE true
      ${state ? sql`AND rank = ${SOURCE_STATES.indexOf(state)}` : Prisma.empty}
      ${after ? sql`AND (rank > ${after[0]} OR rank = ${after[0]} AND (first_heard_at, id) < (${after[1]}, ${after[2]}::uuid))` : Prisma.empty}
      ORDER BY rank, first_heard_at DESC, id DESC LIMIT ${limit + 1}) AS page
    ORDER BY rank, first_heard_at DESC, id DESC`;
  const totals = await db().$queryRaw<{ rank: number; count: number }[]>`
    SELECT rank, count(*)::int AS count FROM (${matching}) AS matching GROUP BY rank`;
  const counts = { silent: 0, troubled: 0, reporting: 0, finished: 0 };
  for (const { rank, count } of totals) counts[SOURCE_STATES[rank]] = count;
  const { items, next } = toPage(rows, limit, (row) => [row.rank, row.firstHeardAt, row.id]);
  return { items: items.map(({ rank, ...source }) => ({ ...source, state: SOURCE_STATES[rank] })), next, counts };
}
