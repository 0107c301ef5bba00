import type { Drift } from "./drift";
import type { Mode } from "./scan";
import type { SourceLog } from "./source-logs";

export interface BatchText {
  batch: number;
  text: string;
}

/** Both sides of an upgrade, held from when they were first seen, as Spark soon deletes them. */
export interface Boundary {
  seenAt: number;
  lastV1: BatchText;
  firstV2: BatchText;
  /** Null while no listing reached back far enough to tell. */
  lastV1Committed: boolean | null;
  /** The newest commit seen, up to the batch after the upgrade; -1 if none. */
  committedTo: number;
  /** The directories under `sources/`, and the logs of those that were looked into. */
  sourceDirs: string[];
  sourceLogs: SourceLog[];
}

/**
 * What all the scans of one checkpoint add up to, taken in time order. It is stored as JSON, and outlives the scans
 * behind it: add fields as optional ones, and change none.
 */
export interface Track {
  scannedAt: number;
  running: boolean;
  /** When the newest batch number was last seen to rise. */
  advancedAt: number | null;
  mode: Mode | null;
  queryName: string | null;

  /** The id in the newest scan, and the last one seen at all. */
  queryId: string | null;
  isQueryIdMissing: boolean;
  lastQueryId: string | null;

  offsetBatches: number[];
  offsetVersions: (number | null)[];
  commitBatches: number[];
  sourceDirs: string[];
  sourceLogs: SourceLog[];
  stateful: boolean;

  /** The newest two offset files and the newest commit: what Spark reads on restart. Null if never read. */
  newestOffset: string | null;
  previousOffset: string | null;
  newestCommit: string | null;

  /** The newest sound offset file seen, and the newest one that was also committed. */
  lastSound: BatchText | null;
  lastCommitted: BatchText | null;

  /** The lowest batch seen in V2. */
  firstV2Batch: number | null;
  boundary: Boundary | null;
  /** The most recent ones, oldest first. */
  drifts: Drift[];
}
