/** What is known of one partition, as bits of a byte. */
export const Flag = {
  written: 1,
  /** All of it was covered by matching reads. */
  verified: 2,
  /** Some of it was read. */
  begun: 4,
  damaged: 8,
  refused: 16,
  /** Readers reported all of its bytes, whatever their verdicts. */
  reported: 32,
  /** Flink ran its producer again, so nobody has to read it. */
  superseded: 64,
  matchedInLog: 128,
} as const;

/** Worst first: a tile of the partition map shows the first state that any of its partitions is in. */
export const PARTITION_STATES = ["mismatched", "failed", "pending", "unread", "logged", "verified", "empty"] as const;
export type PartitionState = (typeof PARTITION_STATES)[number];

export function partitionStateOf(flags: number): PartitionState {
  if (flags & Flag.damaged) return "mismatched";
  if (flags & Flag.refused) return "failed";
  if (flags & Flag.verified) return "verified";
  if (flags & Flag.matchedInLog) return "logged";
  if (flags & Flag.superseded) return "empty";
  if (flags & Flag.begun) return "pending";
  return flags & Flag.written ? "unread" : "empty";
}

export function isNeverRead(flags: number): boolean {
  const excuses = Flag.reported | Flag.refused | Flag.superseded | Flag.matchedInLog;
  return (flags & (Flag.written | excuses)) === Flag.written;
}

export function isOwed(flags: number): boolean {
  return (flags & (Flag.written | Flag.verified | Flag.superseded)) === Flag.written;
}
