import type { Gauge } from "@/lib/area";
import { db } from "@/lib/db/client";
import { clusterWhere } from "@/lib/db/cluster-filter";
import { HOUR_MS } from "@/lib/shared/units";

export async function gauges(): Promise<Gauge[]> {
  const groups = await db().shuffle.groupBy({
    by: ["cluster", "status"],
    where: { cluster: clusterWhere(undefined), activeAt: { gte: new Date(Date.now() - HOUR_MS) } },
    _count: true,
  });
  const samples = groups.map(({ cluster, status, _count }) => ({ labels: { cluster, status }, value: _count }));
  return [{ name: "recent_shuffles", help: "Shuffles with a report in the last hour, by status.", samples }];
}
