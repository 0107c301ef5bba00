import { LRUCache } from "lru-cache";
import type { AreaName } from "@/lib/area";
import { db } from "@/lib/db/client";
import { isDemoCluster } from "@/lib/shared/demo-clusters";
import type { ValidRecord } from "./validate";

export interface Cluster {
  name: string;
  demo: boolean;
  lastReportAt: Record<AreaName, Date | null>;
}

/** A few seconds' precision is enough, and spares most requests a write. */
const recentlyNoted = new LRUCache<string, true>({ max: 10_000, ttl: 5000 });

export async function noteClusterReports(batch: ValidRecord[]): Promise<void> {
  const pairs = new Set(batch.map(({ area, record }) => `${area.name}\0${record.cluster}`));
  const due = [...pairs].filter((pair) => !recentlyNoted.has(pair)).sort();
  if (due.length === 0) return;
  const column = (at: number): string[] => due.map((pair) => pair.split("\0")[at]);
  await db().$executeRaw`
    INSERT INTO cluster_reports (area, cluster, last_report_at)
    SELECT *, ${new Date()}::timestamptz FROM unnest(${column(0)}::text[], ${column(1)}::text[])
    ON CONFLICT (cluster, area) DO UPDATE SET last_report_at = excluded.last_report_at`;
  for (const pair of due) recentlyNoted.set(pair, true);
}

export async function listClusters(): Promise<Cluster[]> {
  const clusters = new Map<string, Cluster>();
  for (const { cluster: name, area, lastReportAt } of await db().clusterReport.findMany({
    orderBy: { cluster: "asc" },
  })) {
    if (!clusters.has(name)) {
      const never = { shuffle: null, routing: null, migration: null, agent: null };
      clusters.set(name, { name, demo: isDemoCluster(name), lastReportAt: never });
    }
    clusters.get(name)!.lastReportAt[area as AreaName] = lastReportAt;
  }
  return [...clusters.values()];
}

export async function forgetCluster(cluster: string): Promise<void> {
  await db().clusterReport.deleteMany({ where: { cluster } });
  recentlyNoted.clear();
}
