import type { MapperReport, ReaderReport } from "../records";
import type { Fault } from "../rules/fault";
import { totalRead } from "../rules/reduce";
import type { Entry } from "../rules/shuffle";
import { equal, fromText, type TotalText, toText } from "../rules/total";
import { type MapperOutcome, type Reason, type Verdict, VERDICT_OF_REASON } from "../rules/verdicts";
import { describeSpan, OUTCOME_TEXTS, REASON_TEXTS } from "../rules/wording";
import { isoTime } from "./shuffle";

/** What a shuffle's records have in common that their own rows do not say. */
export type RecordContext = { isSequenced: boolean; isMap: boolean };

type Place = { seq: number | null; time: string };

function placeOf({ position, time }: Entry, { isSequenced }: RecordContext): Place {
  return { seq: isSequenced && position >= 0 ? position : null, time: isoTime(time) };
}

export type MapperView = Place & {
  mapId: number;
  attemptId: number;
  partitionId: number;
  outcome: MapperOutcome | "waiting";
};

export function mapperView(entry: Entry<MapperReport>, context: RecordContext): MapperView {
  const { mapId, attemptId, partitionId } = entry.report;
  const outcome = entry.judgement!.result as MapperView["outcome"];
  return { ...placeOf(entry, context), mapId, attemptId, partitionId, outcome };
}

export type ReadView = Place & {
  partitionId: number;
  startMapIndex: number;
  endMapIndex: number;
  /** The part that it took, in words; null for a whole partition. */
  span: string | null;
  verdict: Verdict;
  reason: Reason | null;
  explanation: string;
  /** The two totals that Celeborn compared. For a split read, `read` covers all parts so far. */
  written: TotalText | null;
  read: TotalText | null;
  /** What this reader alone reported. */
  reported: TotalText;
  isDamaged: boolean;
  /** It is sound, and failed only because it completed a damaged partition. */
  isBlamed: boolean;
  upstream: ReaderReport["upstream"] | null;
  task: string | null;
  host: string | null;
  worker: string | null;
};

/** `fault` is the failure of the same range, if any. A sound retry shares it and is not damaged. */
export function readView(entry: Entry<ReaderReport>, context: RecordContext, fault: Fault | undefined): ReadView {
  const {
    partitionId,
    startMapIndex,
    endMapIndex,
    upstream = null,
    task = null,
    host = null,
    worker = null,
  } = entry.report;
  const { written, read } = entry.judgement!;
  const reason = entry.judgement!.result as Reason;
  const reported = totalRead(entry.report);
  const isLocated = fault?.kind === "damaged" && !fault.notes.includes("DAMAGED_PART_UNKNOWN");
  return {
    ...placeOf(entry, context),
    partitionId,
    startMapIndex,
    endMapIndex,
    span: describeSpan(startMapIndex, endMapIndex, context.isMap),
    verdict: VERDICT_OF_REASON[reason],
    reason: reason === "waiting" ? null : reason,
    explanation: REASON_TEXTS[reason],
    written: written ? toText(written) : null,
    read: read ? toText(read) : null,
    reported: toText(reported),
    isDamaged: isLocated && fault.written !== null && !equal(fromText(fault.written), reported),
    isBlamed: fault?.kind === "blamed" && reason === "parts_mismatch",
    upstream,
    task,
    host,
    worker,
  };
}

export type RecordView = Place & { type: string; subject: string; result: string | null; verdict: Verdict | null };

export function recordView(entry: Entry, context: RecordContext): RecordView {
  const { result } = entry.judgement!;
  const texts: Record<string, string | undefined> = { ...REASON_TEXTS, ...OUTCOME_TEXTS };
  return {
    ...placeOf(entry, context),
    type: entry.report.type,
    subject: subjectOf(entry, context.isMap),
    result: texts[result] ?? null,
    verdict: VERDICT_OF_REASON[result as Reason] ?? null,
  };
}

function subjectOf({ report }: Entry, isMap: boolean): string {
  switch (report.type) {
    case "shuffle.registered":
      return `Registered with ${report.numMappers} mappers and the check ${report.integrityCheckEnabled ? "on" : "off"}`;
    case "shuffle.mapper":
      return `Mapper ${report.mapId}, attempt ${report.attemptId}${isMap ? `, map partition ${report.partitionId}` : ""}`;
    case "shuffle.reader":
    case "shuffle.logged": {
      const span = describeSpan(report.startMapIndex, report.endMapIndex, isMap);
      return `Read of partition ${report.partitionId ?? "unknown"}${span ? `, ${span}` : ""}`;
    }
    case "shuffle.expired":
      return "Expired";
    case "shuffle.progress":
      return `The agent has numbered ${report.records} records`;
  }
}
