import { grouped } from "@/lib/shared/counts";
import { type Fault, findingsOf } from "./fault";
import type { Finding, NoteCode } from "./findings";
import { type MapperOutcome, type Reason, WHOLE } from "./verdicts";

export type Explanation = { message: string; advice: string };

const IDS_SHOWN = 12;
const CANDIDATES_SHOWN = 4;

/** "3, 7–9 and 12". */
function listIds(ids: number[]): string {
  const runs: [number, number][] = [];
  for (const id of ids) {
    const last = runs.at(-1);
    if (last?.[1] === id - 1) last[1] = id;
    else runs.push([id, id]);
  }
  const texts = runs.flatMap(([from, to]) => (to - from > 1 ? [`${from}–${to}`] : [...new Set([`${from}`, `${to}`])]));
  if (texts.length > IDS_SHOWN) return `${texts.slice(0, IDS_SHOWN).join(", ")}, … (${grouped(ids.length)} in all)`;
  return new Intl.ListFormat("en-GB").format(texts);
}

/** The part of a partition that a read took, or null for all of it. */
export function describeSpan(start: number, end: number, isMap: boolean): string | null {
  if (end === WHOLE) return null;
  if (isMap) return `subpartitions [${start}, ${end}]`;
  return start > end ? `chunk ${end} of ${start}` : `range [${start}, ${end})`;
}

function partitionName(partitionId: number | null, isMap: boolean): string {
  if (partitionId === null) return "An unnamed partition";
  return `${isMap ? "Map partition" : "Partition"} ${partitionId}`;
}

function culprits({ code, mapIds, subpartitionIds, candidates = [], moreCandidates }: Finding, isMap: boolean): string {
  const noun = isMap && code !== "LOSING_ATTEMPT_READ" ? "subpartition" : "mapper";
  const name = (ids: number[]): string => `${noun}${ids.length > 1 ? "s" : ""} ${listIds(ids)}`;
  const ids = mapIds ?? subpartitionIds;
  if (ids) return name(ids);
  const hasMore = moreCandidates || candidates.length > CANDIDATES_SHOWN;
  return `either ${candidates.slice(0, CANDIDATES_SHOWN).map(name).join(", or ")}${hasMore ? ", or others that fit" : ""}`;
}

const KEEP_LOGS = "Keep the driver's and the Celeborn workers' logs from that time.";

function whatHappened(finding: Finding, isMap: boolean): Explanation {
  const bytes = finding.bytes && `${grouped(BigInt(finding.bytes))} byte${finding.bytes === "1" ? "" : "s"}`;
  const wasSearched = finding.evidence !== "log" && !finding.notSearched;
  const unexplained = wasSearched ? ", and no mapper's whole output accounts for that" : "";
  switch (finding.code) {
    case "LOSING_ATTEMPT_READ": {
      const attempt = finding.attemptId === undefined ? "a losing attempt" : `losing attempt ${finding.attemptId}`;
      return {
        message: `the read holds the output of ${attempt} of ${culprits(finding, isMap)} in place of the winner's`,
        advice:
          "Readers should drop a losing attempt's batches. Turn speculation off for this job and report it to Celeborn with the evidence.",
      };
    }
    case "WRONG_PARTITION_READ":
      return {
        message: `the read holds what was written for ${partitionName(finding.otherPartitionId!, isMap).toLowerCase()}`,
        advice: `The reader was given another partition's files. ${KEEP_LOGS} Report it to Celeborn with the evidence.`,
      };
    case "OUTPUT_LOST":
      return {
        message: `the output of ${culprits(finding, isMap)} never reached the reader`,
        advice: `Look for failed or revived pushes from those tasks, and for a worker that restarted or lost a disk. ${KEEP_LOGS}`,
      };
    case "OUTPUT_DUPLICATED":
      return {
        message: `the output of ${culprits(finding, isMap)} was read twice`,
        advice: `Look for pushes from those tasks that were retried, and for a reader that switched to a replica. ${KEEP_LOGS}`,
      };
    case "CONTENT_CHANGED":
      return {
        message: "as many bytes were read as written, but their content changed",
        advice:
          "Suspect a disk, memory or network fault. Check whether other failures share a host or worker, and take that machine out of service.",
      };
    case "BYTES_MISSING":
      return {
        message: `${bytes} fewer were read than written${unexplained}`,
        advice: `Part of a file is probably gone. Look for a full or failing disk on the Celeborn workers. ${KEEP_LOGS}`,
      };
    case "BYTES_EXTRA":
      return {
        message: `${bytes} more were read than written${unexplained}`,
        advice: `Single batches were probably read twice, or came from elsewhere. Look for retried pushes. ${KEEP_LOGS}`,
      };
    case "OUTPUT_SUSPECT":
      return {
        message: "was damaged and accepted; output suspect",
        advice:
          "The task that read it succeeded on bad data, and a stage rerun does not repeat that task. Discard the job's output and run the whole job again.",
      };
    case "NEVER_READ":
      return {
        message: "the shuffle expired with bytes here that no reader reported",
        advice:
          "This is normal after a LIMIT, a cancelled job or a stage rerun. Otherwise, check the job's output for missing rows.",
      };
  }
}

export function explainFinding(finding: Finding, isMap: boolean): Explanation {
  const { message, advice } = whatHappened(finding, isMap);
  const partition = partitionName(finding.partitionId, isMap);
  const span = describeSpan(finding.startMapIndex ?? 0, finding.endMapIndex ?? WHOLE, isMap);
  if (finding.code === "OUTPUT_SUSPECT") return { message: `${partition}: ${span ?? "the read"} ${message}.`, advice };
  return { message: `${span ? `${partition}, ${span}` : partition}: ${message}.`, advice };
}

export const REASON_TEXTS: Record<Reason, string> = {
  whole_match: "the read matches what was written",
  parts_match: "all parts together match what was written",
  map_match: "the read matches what was written",
  whole_mismatch: "the read differs from what was written",
  parts_mismatch: "all parts together differ from what was written",
  map_mismatch: "the read differs from what was written",
  waiting_for_parts: "accepted, and not compared until the other parts are read",
  range_conflict: "a retry read other data than the first read of this range",
  chunk_conflict: "a retry read other data than the first read of this chunk",
  unknown_shuffle: "Celeborn holds no totals for this shuffle: it has expired, is unknown, or has the check off",
  no_shuffle_metadata: "Celeborn holds no totals for this shuffle",
  no_map_partition_metadata: "Celeborn holds no totals for this map partition",
  range_overlap: "the range overlaps one that was read before, as when two consumers split a partition differently",
  ranges_exceed_mappers: "the ranges together span more mappers than the shuffle has",
  range_invalid: "the range is empty or runs backwards",
  chunk_count_changed: "the read states another number of chunks than earlier ones",
  chunk_index_negative: "the chunk's index is negative",
  partition_out_of_range: "the shuffle has no such partition",
  subpartition_range_invalid: "the map partition has no such subpartitions",
  check_disabled: "not compared, because the check is off",
  waiting: "waiting for an earlier record that has not arrived",
  evidence_removed: "not compared, because retention has removed the mapper's report",
  check_skipped: "Flink's reader skipped the check for this stream",
  codec_mismatch: "the compression codec rejected a damaged batch",
  read_failed: "the read failed",
};

export const OUTCOME_TEXTS: Record<MapperOutcome, string> = {
  accepted: "counted",
  ignored: "ignored, because another attempt won",
  replaced: "counted in place of an earlier report",
  not_recorded: "not recorded: the check is off, the commit failed, or the arrays have the wrong length",
  threw: "Celeborn threw: the map id is out of range, or the arrays are too short",
};

export const NOTE_TEXTS: Record<NoteCode, string> = {
  WRITER_HASHES_NOTHING:
    "The mappers reported zero bytes, so the writer hashes nothing and the data may well be sound. From Celeborn 0.7.0, clients that call pushData or mergeData directly, such as MapReduce and Tez, do this. Turn the check off for them.",
  FALSE_ALARM_RANGE_RETRY:
    "Known false alarm in Celeborn 0.6.2 and 0.6.3 (CELEBORN-2342): this retry equals the first read of its range. Upgrade to 0.7.0.",
  FALSE_ALARM_REPLICA_CHUNKS:
    "Known false alarm up to Celeborn 0.7.0 (CELEBORN-2032): the retry read the replica, which is cut into other chunks. Turn off optimizeSkewedPartitionRead or replication.",
  POSSIBLE_FALSE_ALARM_REPLICA_CHUNKS:
    "If this job replicates its pushes, this is probably a known false alarm (CELEBORN-2032): the replica is cut into other chunks. The reports do not say whether it does.",
  VERDICT_DIFFERS:
    "Celeborn's own answer differs from the one that these reports give. The two may have seen the calls in another order, or this Celeborn version may compare differently.",
  DAMAGED_PART_UNKNOWN:
    "The partition was read in parts, and nothing shows which one was damaged. If it was not the last, its task succeeded on bad data.",
  NOT_SEARCHED: "This shuffle has so many damaged reads that this one was not searched for the mappers behind it.",
  SHUFFLE_ID_GUESSED: "The log line names no shuffle, so this one was inferred from the lines around it.",
};

const REFUSAL_ADVICE: Partial<Record<Reason, string>> = {
  range_overlap: "No data was found damaged. If it recurs, turn off skew joins or exchange reuse for this query.",
  codec_mismatch:
    "Stored bytes were damaged. Check the disks of the worker that served them, and exclude it if this recurs.",
};

/** What a failure comes to, in one sentence, and its section of the runbook. */
export function explainFault(fault: Fault, isMap: boolean): Explanation & { code: string } {
  const finding = findingsOf(fault).find(({ code }) => !fault.isSuspect || code === "OUTPUT_SUSPECT");
  if (finding) return { ...explainFinding(finding, isMap), code: finding.code };
  const place = [partitionName(fault.partitionId, isMap), describeSpan(fault.start, fault.end, isMap)];
  const explanation = (code: string, text: string, advice: string): Explanation & { code: string } => ({
    code,
    message: `${place.filter(Boolean).join(", ")}: ${text}.`,
    advice,
  });
  if (fault.kind === "blamed") {
    const text = "this range is sound, but its task failed because it completed a damaged partition";
    return explanation("READ_BLAMED", text, "Nothing is wrong with this task or its host. Look at the damaged range.");
  }
  if (fault.kind === "false_alarm") {
    return explanation(
      fault.notes[0],
      "Celeborn failed a sound read",
      "Nothing needs to be run again on this account.",
    );
  }
  const isOnlyUpstream = fault.reason === "waiting" || fault.notes.includes("VERDICT_DIFFERS");
  const advice =
    REFUSAL_ADVICE[fault.reason] ??
    "The task failed and nothing proves its data damaged. Check that a retry or a rerun succeeded, and that the check is on in every process of the application.";
  return explanation("READ_FAILED", isOnlyUpstream ? "Celeborn failed this read" : REASON_TEXTS[fault.reason], advice);
}
