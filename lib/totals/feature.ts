import type { Feature } from "@/lib/area";
import { db } from "@/lib/db/client";
import { FINEST_GRAIN_KEPT_MS, GRAINS_MS } from "./grains";

export const totalsFeature: Feature = {
  endpoints: [],
  prune: ({ charts }) => db().$executeRaw`
    DELETE FROM chart_totals WHERE (subject_id, grain_ms, bucket_ms, series_id) IN (
      SELECT subject_id, grain_ms, bucket_ms, series_id FROM chart_totals
      WHERE updated_at < ${charts}::timestamptz
        OR (grain_ms = ${GRAINS_MS[0]}::int AND bucket_ms < ${Date.now() - FINEST_GRAIN_KEPT_MS}::bigint)
      LIMIT 5000)`,
  async removeCluster(cluster): Promise<void> {
    await db().chartTotal.deleteMany({ where: { cluster } });
  },
};
