import type { Area, Gauge } from "@/lib/area";
import { db } from "@/lib/db/client";
import { routingEndpoints } from "./api";
import { type RoutingRecord, routingRecords } from "./records";
import { STATUSES } from "./rules/status";
import { storeRouting } from "./store/ingest";
import { markEverything, recheckMarked } from "./store/recheck";
import { pruneRouting, removeCluster } from "./store/retention";
import { readTableStates } from "./store/table-list";

async function gauges(): Promise<Gauge[]> {
  const tables = await readTableStates();
  const samples = [...new Set(tables.map(({ cluster }) => cluster))].flatMap((cluster) =>
    STATUSES.map((status) => ({
      labels: { cluster, status },
      value: tables.filter((table) => table.cluster === cluster && table.status === status).length,
    })),
  );
  return [{ name: "routing_tables", help: "Pinot tables by the state of their brokers' routing", samples }];
}

export const routingArea: Area<RoutingRecord> = {
  name: "routing",
  records: routingRecords,
  store: storeRouting,
  endpoints: routingEndpoints,
  jobs: [
    { name: "judge routing again after late snapshots", everyMs: 1000, run: () => recheckMarked(Date.now() + 2000) },
  ],
  gauges,
  prune: pruneRouting,
  removeCluster,
  async rejudge(): Promise<number> {
    const tables = await markEverything(db());
    await recheckMarked(Infinity);
    return tables;
  },
};
