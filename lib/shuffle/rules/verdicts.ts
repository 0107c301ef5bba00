import type { Total } from "./total";

/** Each branch of Celeborn's comparison, with the verdict that it amounts to. */
export const VERDICT_OF_REASON = {
  whole_match: "match",
  parts_match: "match",
  map_match: "match",
  whole_mismatch: "mismatch",
  parts_mismatch: "mismatch",
  map_mismatch: "mismatch",
  waiting_for_parts: "pending",
  range_conflict: "conflict",
  chunk_conflict: "conflict",
  unknown_shuffle: "no_metadata",
  no_shuffle_metadata: "no_metadata",
  no_map_partition_metadata: "no_metadata",
  range_overlap: "invalid",
  ranges_exceed_mappers: "invalid",
  range_invalid: "invalid",
  chunk_count_changed: "invalid",
  chunk_index_negative: "invalid",
  partition_out_of_range: "invalid",
  subpartition_range_invalid: "invalid",
  check_disabled: "unchecked",
  // The rest are not Celeborn's branches: ours, and what only a log tells.
  waiting: "waiting",
  evidence_removed: "unchecked",
  check_skipped: "unchecked",
  codec_mismatch: "failed",
  read_failed: "failed",
} as const;

export type Reason = keyof typeof VERDICT_OF_REASON;
export type Verdict = (typeof VERDICT_OF_REASON)[Reason];
export type MapperOutcome = "accepted" | "ignored" | "replaced" | "not_recorded" | "threw";

/** What became of a record. `noted` is for those that get no verdict, such as a registration. */
export type Result = Reason | MapperOutcome | "noted";

export type Judgement<R extends Result = Result> = {
  result: R;
  /** For a mapper, how many of its leading cells count. For a part of a split read, 1 if Celeborn stored it. */
  kept?: number;
  written?: Total;
  read?: Total;
};

export const WAITING: Judgement<"waiting"> = { result: "waiting" };
export const NOTED: Judgement = { result: "noted" };

export function isFailure(reason: Reason): boolean {
  const verdict = VERDICT_OF_REASON[reason];
  return verdict !== "match" && verdict !== "pending" && verdict !== "unchecked" && verdict !== "waiting";
}

/** The `endMapIndex` of a read that takes a whole partition. */
export const WHOLE = 2147483647;

export const STATUSES = ["mismatch", "failed", "incomplete", "unchecked", "verified", "unverified"] as const;
export type Status = (typeof STATUSES)[number];
