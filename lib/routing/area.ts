import type { Area } from "@/lib/area";
import { routingEndpoints } from "./api";
import { type RoutingRecord, routingRecords } from "./records";
import { gauges } from "./store/gauges";
import { recheckMarked, rejudge } from "./store/rejudge";
import { prune, removeCluster } from "./store/retention";
import { store } from "./store/store";

export const routingArea: Area<RoutingRecord> = {
  name: "routing",
  records: routingRecords,
  store,
  endpoints: routingEndpoints,
  jobs: [
    { name: "judge routing again after late snapshots", everyMs: 1000, run: () => recheckMarked(Date.now() + 2000) },
  ],
  gauges,
  prune,
  rejudge,
  removeCluster,
};
