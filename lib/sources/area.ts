import type { Area } from "@/lib/area";
import { runWork } from "@/lib/work";
import { sourceEndpoints } from "./api";
import { type HeartbeatRecord, sourceRecords } from "./records";
import { gauges } from "./store/gauges";
import { noteRejections } from "./store/rejections";
import { prune, removeCluster } from "./store/retention";
import { flagSilentSources, WATCH_EVERY_MS } from "./store/silence";
import { store } from "./store/store";

export const sourcesArea: Area<HeartbeatRecord> = {
  name: "agent",
  records: sourceRecords,
  store,
  noteRejections,
  endpoints: sourceEndpoints,
  jobs: [{ name: "silent sources", everyMs: WATCH_EVERY_MS, run: () => runWork(flagSilentSources) }],
  gauges,
  prune,
  removeCluster,
};
