import type { Feature, Gauge } from "@/lib/area";
import { db } from "@/lib/db/client";
import { clusterWhere } from "@/lib/db/cluster-filter";
import { incidentEndpoints } from "./api";
import { AREAS, SEVERITIES, STATES } from "./rules/model";
import { releaseDue } from "./store/actions";

async function gauges(): Promise<Gauge[]> {
  const active = STATES.filter((state) => state !== "resolved");
  const groups = await db().incident.groupBy({
    by: ["area", "severity", "state"],
    where: { state: { in: active }, cluster: clusterWhere(undefined) },
    _count: true,
  });
  const counts = new Map(groups.map(({ area, severity, state, _count }) => [[area, severity, state].join(), _count]));
  const samples = AREAS.flatMap((area) =>
    SEVERITIES.flatMap((severity) =>
      active.map((state) => ({
        labels: { area, severity, state },
        value: counts.get([area, severity, state].join()) ?? 0,
      })),
    ),
  );
  return [{ name: "incidents", help: "Incidents that are not resolved, demo clusters aside.", samples }];
}

export const incidentsFeature: Feature = {
  endpoints: incidentEndpoints,
  jobs: [{ name: "end mutes and holds", everyMs: 2000, run: () => releaseDue(new Date()) }],
  gauges,
  // The state is tested again outside the subquery, because an incident may regress while this waits for its row.
  prune: ({ records }) => db().$executeRaw`
    DELETE FROM incidents WHERE state = 'resolved' AND id IN (
      SELECT id FROM incidents WHERE state = 'resolved' AND state_changed_at < ${records}::timestamptz LIMIT 100)`,
  async removeCluster(cluster): Promise<void> {
    await db().incident.deleteMany({ where: { cluster } });
  },
};
