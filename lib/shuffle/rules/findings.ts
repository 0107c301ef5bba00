/** Why a damaged read differs from what was written. */
export type Cause = {
  code:
    | "LOSING_ATTEMPT_READ"
    | "WRONG_PARTITION_READ"
    | "OUTPUT_LOST"
    | "OUTPUT_DUPLICATED"
    | "CONTENT_CHANGED"
    | "BYTES_MISSING"
    | "BYTES_EXTRA";
  mapIds?: number[];
  subpartitionIds?: number[];
  attemptId?: number;
  otherPartitionId?: number;
  ambiguous?: true;
  candidates?: number[][];
  moreCandidates?: true;
  bytes?: string;
};

export type Finding = Omit<Cause, "code"> & {
  code: Cause["code"] | "OUTPUT_SUSPECT" | "NEVER_READ";
  partitionId: number | null;
  startMapIndex?: number;
  endMapIndex?: number;
  /** Set where only a log line says so: the written total is then taken on trust. */
  evidence?: "log";
  /** Set where the shuffle's limit on searching was reached, so that some mappers may fit after all. */
  notSearched?: true;
};

/** What else a person should know about a failure. Unlike a finding, a note makes no claim about the data. */
export type NoteCode =
  | "WRITER_HASHES_NOTHING"
  | "FALSE_ALARM_RANGE_RETRY"
  | "FALSE_ALARM_REPLICA_CHUNKS"
  | "POSSIBLE_FALSE_ALARM_REPLICA_CHUNKS"
  | "VERDICT_DIFFERS"
  | "DAMAGED_PART_UNKNOWN"
  | "NOT_SEARCHED"
  | "SHUFFLE_ID_GUESSED";
