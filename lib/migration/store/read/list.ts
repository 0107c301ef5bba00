import { z } from "zod";
import { db } from "@/lib/db/client";
import { clusterSql } from "@/lib/db/cluster-filter";
import { allOf, likePattern, sql, type Sql } from "@/lib/db/sql";
import { type Page, readCursor, toPage } from "@/lib/http/list-query";
import { text } from "@/lib/ingest/fields";
import { STALE_AFTER_MS } from "@/lib/shared/migration-wording";
import { asUri } from "../../plan-schema";
import { explainAll, type Explanation } from "../../rules/explain";
import { STATUSES, type Verdict } from "../../rules/judge";
import { loadSubjects, type Subject, verdictOf } from "../subjects";

export interface MigrationItem extends Verdict {
  id: string;
  cluster: string;
  location: string;
  queryName: string | null;
  scannedAt: string | null;
  /** The worst thing to know about it. */
  headline: Pick<Explanation, "title" | "level"> | null;
}

export type MigrationList = Page<MigrationItem> & { total: number };

export interface ListFilters {
  cluster?: string;
  location?: string;
  status?: string[];
  blocker?: string;
  scanned?: "stale";
  q?: string;
  sort: keyof typeof SORT_KEYS;
}

const SORT_KEYS = {
  status: sql`to_char(array_position(${[...STATUSES]}::text[], status), '00') || left(location, 500)`,
  location: sql`left(location, 500)`,
  scanned: sql`coalesce(to_char(scanned_at AT TIME ZONE 'UTC', 'YYYYMMDDHH24MISS'), '')`,
};

export const isStaleSql = (): Sql => sql`(scanned_at IS NULL OR scanned_at < ${new Date(Date.now() - STALE_AFTER_MS)})`;

function whereSql({ cluster, location, status, blocker, scanned, q }: ListFilters): Sql {
  return allOf([
    clusterSql(cluster),
    location && sql`${asUri(location)} IN (location, 'file://' || location)`,
    status && sql`status = ANY(${status}::text[])`,
    blocker && sql`${blocker} = ANY(obstacles)`,
    scanned && isStaleSql(),
    q && sql`concat_ws(' ', location, query_name, query_id) ILIKE ${likePattern(q)}`,
  ]);
}

export function itemOf(subject: Subject): MigrationItem {
  const { id, cluster, location, track } = subject;
  const verdict = verdictOf(subject);
  const [worst] = explainAll(verdict, track?.scannedAt);
  return {
    id,
    cluster,
    location,
    queryName: track?.queryName ?? null,
    scannedAt: track && new Date(track.scannedAt).toISOString(),
    headline: worst ? { title: worst.title, level: worst.level } : null,
    ...verdict,
  };
}

export async function pageOfSubjects(filters: ListFilters, limit: number, cursor?: string): Promise<Page<Subject>> {
  const [key, id] = readCursor(cursor, z.tuple([text(2000), z.guid()])) ?? [];
  const rows = await db().$queryRaw<{ id: string; key: string }[]>`
    SELECT * FROM (SELECT subject_id AS id, ${SORT_KEYS[filters.sort]} COLLATE "C" AS key FROM checkpoints WHERE ${whereSql(filters)}) found
    WHERE ${id ? sql`(key, id) > (${key}, ${id}::uuid)` : sql`true`}
    ORDER BY key, id LIMIT ${limit + 1}`;
  const { items, next } = toPage(rows, limit, (row) => [row.key, row.id]);
  return {
    items: await loadSubjects(
      db(),
      items.map((row) => row.id),
    ),
    next,
  };
}

export async function listMigrations(filters: ListFilters, limit: number, cursor?: string): Promise<MigrationList> {
  const { items, next } = await pageOfSubjects(filters, limit, cursor);
  const [{ total }] = await db().$queryRaw<{ total: number }[]>`
    SELECT count(*)::int AS total FROM checkpoints WHERE ${whereSql(filters)}`;
  return { items: items.map(itemOf), next, total };
}
