import { db } from "@/lib/db/client";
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
    const tables = await db().$queryRaw<StoredTable[]>`
      SELECT relname::text AS name, nullif(reltuples, -1)::float8 AS rows, pg_total_relation_size(oid) AS bytes
      FROM pg_class
      WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND relname <> '_prisma_migrations'
      ORDER BY bytes DESC, name`;
    return { keepDays: settings().keepDays, bytes: tables.reduce((sum, { bytes }) => sum + bytes, 0n), tables };
  },
});
