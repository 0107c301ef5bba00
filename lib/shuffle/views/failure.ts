import { type Fault, faultKey, type FaultKind, findingsOf } from "../rules/fault";
import type { NoteCode } from "../rules/findings";
import type { ShuffleKey } from "../rules/shuffle";
import { fromText, subtract, type TotalText, toText } from "../rules/total";
import type { Reason } from "../rules/verdicts";
import { explainFault, explainFinding, type Explanation, NOTE_TEXTS } from "../rules/wording";
import { isoTime } from "./shuffle";

export type FailureView = ShuffleKey &
  Explanation & {
    id: string;
    appName: string | null;
    partitionId: number | null;
    startMapIndex: number;
    endMapIndex: number;
    kind: FaultKind;
    evidence: Fault["evidence"];
    reason: Reason;
    /** The section of the runbook. */
    code: string;
    isSuspect: boolean;
    time: string;
    findings: (Explanation & { code: string })[];
    notes: { code: NoteCode; message: string }[];
    written: TotalText | null;
    read: TotalText | null;
    /** Read less written; the checksums are subtracted byte by byte. */
    difference: TotalText | null;
    celebornMessage: string | null;
    tasks: string[];
    hosts: string[];
    workers: string[];
    /** The shuffle in which the same data was then read cleanly. */
    repairedBy: number | null;
  };

export type FailureContext = ShuffleKey & { appName: string | null; isMap: boolean; repairedBy: number | null };

export function failureView(fault: Fault, { isMap, ...context }: FailureContext): FailureView {
  const { partitionId, kind, evidence, reason, isSuspect, written, read, tasks, hosts, workers } = fault;
  return {
    id: `${context.shuffleId}:${faultKey(fault)}`,
    ...context,
    partitionId,
    startMapIndex: fault.start,
    endMapIndex: fault.end,
    kind,
    evidence,
    reason,
    isSuspect,
    ...explainFault(fault, isMap),
    time: isoTime(fault.time),
    findings: findingsOf(fault).map((finding) => ({ code: finding.code, ...explainFinding(finding, isMap) })),
    notes: fault.notes.map((code) => ({ code, message: NOTE_TEXTS[code] })),
    written,
    read,
    difference: written && read && toText(subtract(fromText(read), fromText(written))),
    celebornMessage: fault.message,
    tasks,
    hosts,
    workers,
  };
}
