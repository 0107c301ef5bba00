import type { Job } from "@/lib/area";
import { db } from "./client";

/** PGlite has no background processes, so nothing else would recycle its log, reuse dead rows or gather statistics. */
export const embeddedUpkeep: Job = {
  name: "embedded database upkeep",
  everyMs: 20_000,
  async run(): Promise<void> {
    const due = await db().$queryRaw<{ name: string }[]>`
      SELECT relid::regclass::text AS name FROM pg_stat_all_tables JOIN pg_class ON oid = relid
      WHERE n_dead_tup + n_mod_since_analyze > 500 + greatest(reltuples, 0) / 5 AND relkind = 'r'
        OR age(relfrozenxid) > 200000000`;
    for (const { name } of due) await db().$executeRawUnsafe(`VACUUM (ANALYZE) ${name}`);
    await db().$executeRaw`CHECKPOINT`;
  },
};
