import { db } from "@/lib/db/client";
import { isDistributed } from "@/lib/db/distributed";
import { sql } from "@/lib/db/sql";
import { endpoint } from "@/lib/http/endpoint";
import { settings } from "@/lib/settings";

interface StoredTable {
  name: string;
  /** The planner's estimate, or null before it has one. */
  rows: number | null;
  bytes: bigint;
}

export const getStorage = endpoint({
  method: "GET",
  path: "/storage",
  scope: "read",
  summary: "Show what is stored, and for how long",
  async handle() {
    const shards = (await isDistributed(db()))
      ? sql`SELECT table_name::oid AS oid, sum(shard_size)::bigint AS bytes FROM citus_shards GROUP BY 1`
      : sql`SELECT 0::oid AS oid, 0::bigint AS bytes`;
    const tables = await db().$queryRaw<StoredTable[]>`
      SELECT relname::text AS name, CASE WHEN shards.bytes IS NULL THEN nullif(reltuples, -1)::float8 END AS rows,
        coalesce(shards.bytes, pg_total_relation_size(oid)) AS bytes
      FROM pg_class LEFT JOIN (${shards}) shards USING (oid)
      WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND relname <> '_prisma_migrations'
      ORDER BY bytes DESC, name`;
    return { keepDays: settings().keepDays, bytes: tables.reduce((sum, { bytes }) => sum + bytes, 0n), tables };
  },
});
