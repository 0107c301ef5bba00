import { missingRecords, type ShuffleKey, type ShuffleState, shownLife, statusOf } from "../rules/shuffle";
import { isMapShuffle } from "../rules/summary";
import type { Status } from "../rules/verdicts";

export type ShuffleView = ShuffleKey & {
  status: Status;
  appName: string | null;
  engine: string | null;
  jobId: string | null;
  appShuffleId: number | null;
  partitionType: "REDUCE" | "MAP";
  numMappers: number | null;
  numPartitions: number | null;
  mappersReported: number;
  reads: number;
  logLines: number;
  waiting: number;
  missingRecords: number;
  failures: number;
  isSuspect: boolean;
  expired: boolean;
  bytesWritten: string;
  bytesVerified: string;
  firstSeenAt: string;
  lastSeenAt: string;
};

export function isoTime(time: number | Date): string {
  return new Date(time).toISOString();
}

export function shuffleView({ cluster, appId, shuffleId }: ShuffleKey, state: ShuffleState): ShuffleView {
  const { arrivals, derived } = state;
  const { labels, faults } = derived;
  const life = shownLife(derived);
  return {
    cluster,
    appId,
    shuffleId,
    status: statusOf(state),
    appName: labels.appName ?? null,
    engine: labels.engine ?? null,
    jobId: labels.jobId ?? null,
    appShuffleId: labels.appShuffleId ?? null,
    partitionType: isMapShuffle(derived) ? "MAP" : "REDUCE",
    numMappers: life.numMappers ?? labels.numMappers ?? null,
    numPartitions: life.numPartitions ?? labels.numPartitions ?? null,
    mappersReported: life.mappersReported,
    reads: derived.reads,
    logLines: derived.logged,
    waiting: derived.waiting,
    missingRecords: missingRecords(state),
    failures: faults.damaged + faults.blamed + faults.refused + faults.false_alarm,
    isSuspect: faults.suspect > 0,
    expired: life.expired,
    bytesWritten: life.bytesWritten,
    bytesVerified: life.bytesVerified,
    firstSeenAt: isoTime(arrivals.firstTime),
    lastSeenAt: isoTime(arrivals.lastTime),
  };
}
