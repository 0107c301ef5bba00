import type { Gauge } from "@/lib/area";
import { db } from "@/lib/db/client";
import { clusterSql } from "@/lib/db/cluster-filter";
import { rankAt, SOURCE_STATES } from "./read/sources";

export async function gauges(): Promise<Gauge[]> {
  const samples = (await countLiveSources(new Date())).map(({ cluster, kind, rank, count }) => ({
    labels: { cluster, kind, state: SOURCE_STATES[rank] },
    value: count,
  }));
  return [{ name: "sources", help: "Collectors and agents that have not signed off, by state", samples }];
}

function countLiveSources(now: Date): Promise<{ cluster: string; kind: string; rank: number; count: number }[]> {
  return db().$queryRaw`
    SELECT cluster, kind, ${rankAt(now)} AS rank, count(*)::int AS count FROM sources
    WHERE silent_from IS NOT NULL AND ${clusterSql(undefined)} GROUP BY 1, 2, 3`;
}
