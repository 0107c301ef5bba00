import type { Area } from "@/lib/area";
import { shuffleEndpoints } from "./api";
import { type ApplicationRecord, type ShuffleRecord, shuffleRecords } from "./records";
import { gauges } from "./store/gauges";
import { retellRecent, signalStalled } from "./store/jobs";
import { rejudge } from "./store/rejudge";
import { prune, removeCluster } from "./store/retention";
import { store } from "./store/store";

export const shuffleArea: Area<ShuffleRecord | ApplicationRecord> = {
  name: "shuffle",
  records: shuffleRecords,
  store,
  endpoints: shuffleEndpoints,
  jobs: [
    { name: "signal stalled shuffles", everyMs: 30_000, run: signalStalled },
    { name: "look for reruns", everyMs: 30_000, run: retellRecent },
  ],
  gauges,
  prune,
  rejudge,
  removeCluster,
};
