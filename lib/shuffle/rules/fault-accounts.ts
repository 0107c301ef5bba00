import type { LoggedReport } from "../records";
import type { Audit } from "./audit";
import { explainByTotals } from "./diagnose";
import { type Fault, type FaultKind, spanOf } from "./fault";
import type { NoteCode } from "./findings";
import type { Entry } from "./shuffle";
import { equal, fromText, NOTHING, toText, type Total } from "./total";
import { isFailure, VERDICT_OF_REASON, WHOLE } from "./verdicts";

// Turns one reader's report, or one log line, into an account of a failure.

const RANGE_CONFLICT_TEXT = "not matching for sub-partition";

function hashesNothing(written: Total, read: Total): boolean {
  return equal(written, NOTHING) && read.bytes !== 0n;
}

export function faultOfRead(audit: Audit): Fault | null {
  const { life, entry, judgement, damage } = audit;
  const { upstream, startMapIndex, endMapIndex, ...report } = entry.report;
  const reason = judgement.result;
  const weFail = isFailure(reason);
  if (!damage && !weFail && upstream?.ok !== false) return null;

  const falseAlarm = damage ? null : falseAlarmOf(audit);
  const isKnownBug = falseAlarm !== null && falseAlarm !== "POSSIBLE_FALSE_ALARM_REPLICA_CHUNKS";
  const soundKind: FaultKind = reason === "parts_mismatch" ? "blamed" : isKnownBug ? "false_alarm" : "refused";
  const isOnlyChunk = startMapIndex === 1 && endMapIndex === 0;
  const totals = damage ?? judgement;
  const notes: (NoteCode | false | null | undefined)[] = [
    falseAlarm,
    upstream?.ok === weFail && reason !== "waiting" && !isKnownBug && "VERDICT_DIFFERS",
    damage && life.state.bytesWritten === "0" && hashesNothing(damage.written, damage.read) && "WRITER_HASHES_NOTHING",
    damage?.end === WHOLE && reason === "parts_mismatch" && !isOnlyChunk && "DAMAGED_PART_UNKNOWN",
    damage && !damage.wasSearched && "NOT_SEARCHED",
  ];
  return {
    partitionId: report.partitionId,
    ...spanOf(startMapIndex, endMapIndex),
    mapId: life.details.get(report.partitionId)?.output?.mapId ?? null,
    kind: damage ? "damaged" : soundKind,
    evidence: "report",
    reason,
    time: entry.time,
    position: entry.position,
    written: totals.written ? toText(totals.written) : null,
    read: totals.read ? toText(totals.read) : null,
    causes: damage?.cause ? [damage.cause] : [],
    isSuspect: damage !== undefined && (upstream?.ok ?? !weFail),
    notes: notes.filter((note) => typeof note === "string"),
    message: upstream?.message || null,
    tasks: listOf(report.task),
    hosts: listOf(report.host),
    workers: listOf(report.worker),
  };
}

function falseAlarmOf({ shuffle, life, entry: { report }, judgement }: Audit): NoteCode | null {
  const verdict = VERDICT_OF_REASON[judgement.result];
  const isEqualRepeat = !judgement.kept && (verdict === "pending" || judgement.result === "parts_match");
  if (isEqualRepeat && report.upstream?.message?.includes(RANGE_CONFLICT_TEXT)) return "FALSE_ALARM_RANGE_RETRY";
  if (judgement.result !== "chunk_conflict") return null;

  // A replica is cut at other offsets, so its chunk has another length. Equal lengths point to damage.
  const { pushReplicateEnabled, celebornVersion } = shuffle.derived.labels;
  const first = life.chunks.get(report.partitionId)?.get(report.endMapIndex);
  if (pushReplicateEnabled === false || first?.total.bytes === BigInt(report.bytesWritten)) return null;
  if (celebornVersion && !/^0\.(6\.|7\.0)/.test(celebornVersion)) return null;
  return pushReplicateEnabled ? "FALSE_ALARM_REPLICA_CHUNKS" : "POSSIBLE_FALSE_ALARM_REPLICA_CHUNKS";
}

/** Whether a log line shows a mismatch. Where it gives both totals of a comparison, they decide. */
export function isLoggedMismatch({ reason, written, read }: LoggedReport): boolean {
  const verdict = VERDICT_OF_REASON[reason];
  if (verdict === "match" && written && read) return !equal(fromText(written), fromText(read));
  return verdict === "mismatch";
}

export function faultOfLog({ report, time }: Entry<LoggedReport>): Fault {
  const { reason, written = null, read = null } = report;
  const isMismatch = isLoggedMismatch(report);
  const totals = isMismatch && written && read ? ([fromText(written), fromText(read)] as const) : null;
  const notes: (NoteCode | false | null | undefined)[] = [
    totals && hashesNothing(...totals) && "WRITER_HASHES_NOTHING",
    reason === "parts_mismatch" && "DAMAGED_PART_UNKNOWN",
    report.shuffleIdGuessed && "SHUFFLE_ID_GUESSED",
  ];
  return {
    partitionId: report.partitionId ?? null,
    ...spanOf(report.startMapIndex, report.endMapIndex),
    mapId: null,
    kind: isMismatch ? "damaged" : "refused",
    evidence: "log",
    reason,
    time,
    position: null,
    written,
    read,
    causes: totals && !equal(...totals) ? [explainByTotals(...totals)] : [],
    isSuspect: false,
    notes: notes.filter((note) => typeof note === "string"),
    message: report.message || null,
    tasks: report.tasks ?? [],
    hosts: listOf(report.host),
    workers: listOf(report.worker),
  };
}

function listOf(value: string | undefined): string[] {
  return value === undefined ? [] : [value];
}
