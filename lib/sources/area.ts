import type { Area, Gauge } from "@/lib/area";
import { runWork } from "@/lib/work";
import { deleteSource, getRejections, getSources } from "./api";
import { heartbeatRecord, type HeartbeatRecord } from "./records";
import { storeHeartbeats } from "./store/heartbeats";
import { countLiveSources, SOURCE_STATES } from "./store/read-sources";
import { noteRejections } from "./store/rejections";
import { pruneSources, removeClusterSources } from "./store/retention";
import { flagSilentSources, WATCH_EVERY_MS } from "./store/silence";

async function gauges(): Promise<Gauge[]> {
  const samples = (await countLiveSources(new Date())).map(({ cluster, kind, rank, count }) => ({
    labels: { cluster, kind, state: SOURCE_STATES[rank] },
    value: count,
  }));
  return [{ name: "sources", help: "Collectors and agents that have not signed off, by state", samples }];
}

export const sourcesArea: Area<HeartbeatRecord> = {
  name: "agent",
  records: [heartbeatRecord],
  store: storeHeartbeats,
  noteRejections,
  endpoints: [getSources, getRejections, deleteSource],
  jobs: [{ name: "silent sources", everyMs: WATCH_EVERY_MS, run: () => runWork(flagSilentSources) }],
  gauges,
  prune: pruneSources,
  removeCluster: removeClusterSources,
};
