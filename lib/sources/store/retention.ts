import type { Cutoffs } from "@/lib/area";
import { db } from "@/lib/db/client";
import { sql } from "@/lib/db/sql";
import { backsIncident } from "@/lib/incidents/evidence";

const ROWS_AT_ONCE = 1000;

/** Every application leaves a signed-off agent behind, so those with nothing to show go with the bulk. */
export async function prune({ bulk, records }: Cutoffs): Promise<number> {
  const sources = await db().$executeRaw`
    DELETE FROM sources WHERE id IN (
      SELECT id FROM sources AS source
      WHERE (last_heard_at < ${records} AND (silent_from IS NULL OR flagged)
          OR last_heard_at < ${bulk} AND silent_from IS NULL AND kind = 'jvm' AND problems = '[]' AND dropped = 0)
        AND NOT ${backsIncident(sql`source.id`)}
      LIMIT ${ROWS_AT_ONCE} FOR UPDATE SKIP LOCKED)`;
  const rejections = await db().sourceRejection.deleteMany({ where: { lastAt: { lt: records } } });
  return sources + rejections.count;
}

export async function removeCluster(cluster: string): Promise<void> {
  await db().source.deleteMany({ where: { cluster } });
  await db().sourceRejection.deleteMany({ where: { cluster } });
}
