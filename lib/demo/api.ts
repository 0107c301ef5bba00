import type { Feature } from "@/lib/area";
import { endpoint, type Endpoint } from "@/lib/http/endpoint";
import { listClusters } from "@/lib/ingest/cluster-reports";

export const deleteDemo = (features: Feature[]): Endpoint =>
  endpoint({
    method: "DELETE",
    path: "/demo",
    scope: "admin",
    summary: "Remove all demo data",
    async handle(): Promise<void> {
      for (const { name } of (await listClusters()).filter(({ demo }) => demo)) {
        for (const feature of features) await feature.removeCluster?.(name);
      }
    },
  });
