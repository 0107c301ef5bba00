import type { Client } from "./client";

export const pick = (items: any[], ...keys: string[]) => items.map((item) => keys.map((key) => item[key]));

/** What a server concluded about one round of the mixed workload, without the times at which it did. */
export async function verdictsOf(api: Client, cluster: string) {
  const path = `/shuffles/${cluster}/app/0`;
  const shuffle = await api.get(path);
  return {
    status: shuffle.status,
    findings: pick(shuffle.findings, "code", "partitionId", "mapIds"),
    mappers: pick(await api.list(`${path}/mappers`), "seq", "mapId", "outcome"),
    reads: pick(await api.list(`${path}/reads`), "seq", "verdict", "written", "read"),
    queries: pick(await api.list("/routing/queries", { cluster }), "requestId", "observed", "expected", "verdict"),
    checkpoints: pick(await api.list("/migrations", { cluster }), "location", "status", "facts"),
    incidents: pick(await api.list("/incidents", { cluster }), "area", "severity", "state").sort(),
  };
}
