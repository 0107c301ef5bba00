import { MAX_PLACES } from "../limits";
import type { Cause, Finding, NoteCode } from "./findings";
import type { TotalText } from "./total";
import { type Reason, WHOLE } from "./verdicts";

/**
 * `damaged`: the data differs from what was written. `blamed`: a sound range that completed a damaged partition.
 * `refused`: the read failed with no sign of damage. `false_alarm`: it failed through a known Celeborn bug.
 */
export type FaultKind = "damaged" | "blamed" | "refused" | "false_alarm";

/** One failure: all that went wrong with one range of one partition, however often it was read or logged. */
export type Fault = {
  partitionId: number | null;
  start: number;
  end: number;
  /** Flink: the producer, whose next attempt writes another map partition. */
  mapId: number | null;
  kind: FaultKind;
  evidence: "report" | "log";
  reason: Reason;
  /** The first time that it was seen, and the position of the last report that showed it. */
  time: number;
  position: number | null;
  /** For a damaged range, the total of its own mappers beside what it read. */
  written: TotalText | null;
  read: TotalText | null;
  causes: Cause[];
  /** Celeborn let the damaged data pass. */
  isSuspect: boolean;
  notes: NoteCode[];
  message: string | null;
  tasks: string[];
  hosts: string[];
  workers: string[];
};

const MAX_CAUSES = 10;

/** How much a fault matters, for sorting and counting. Lower is worse; the numbers are stored. */
export const Rank = { suspect: 0, possiblySuspect: 1, damaged: 2, refused: 3, blamed: 4, false_alarm: 5 } as const;

export function rankOf({ isSuspect, notes, kind }: Fault): number {
  if (isSuspect) return Rank.suspect;
  return notes.includes("DAMAGED_PART_UNKNOWN") ? Rank.possiblySuspect : Rank[kind];
}

/** Celeborn ignores the start of a whole read. */
export function spanOf(start: number, end: number): { start: number; end: number } {
  return { start: end === WHOLE ? 0 : start, end };
}

export function faultKey({ partitionId, start, end }: Pick<Fault, "partitionId" | "start" | "end">): string {
  return `${partitionId ?? ""}:${start}:${end}`;
}

/** Of several accounts of one failure, the one that knows most leads. */
function weightOf({ evidence, kind, reason }: Fault): number {
  if (reason === "waiting") return 1;
  if (evidence === "log") return kind === "damaged" ? 5 : 2;
  return { false_alarm: 3, refused: 4, blamed: 6, damaged: 7 }[kind];
}

export function mergeFaults(earlier: Fault, later: Fault): Fault {
  const lead = weightOf(later) > weightOf(earlier) ? later : earlier;
  const peers = weightOf(later) === weightOf(earlier) ? [earlier, later] : [lead];
  const placesOf = (field: "tasks" | "hosts" | "workers"): string[] =>
    distinct([...earlier[field], ...later[field]]).slice(0, MAX_PLACES);
  return {
    ...lead,
    time: earlier.time,
    position: later.position === null ? earlier.position : Math.max(later.position, earlier.position ?? 0),
    causes: distinct(peers.flatMap((fault) => fault.causes)).slice(0, MAX_CAUSES),
    isSuspect: earlier.isSuspect || later.isSuspect,
    notes: distinct(peers.flatMap((fault) => fault.notes)),
    message: lead.message ?? earlier.message ?? later.message,
    tasks: placesOf("tasks"),
    hosts: placesOf("hosts"),
    workers: placesOf("workers"),
  };
}

function distinct<T>(values: T[]): T[] {
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
}

/** A partition that fails as a whole is reported by its last part, which need not be the damaged one. */
export function namesRange({ start, end, notes }: Fault): boolean {
  return end !== WHOLE && start <= end && !notes.includes("DAMAGED_PART_UNKNOWN");
}

export function findingsOf(fault: Fault): Finding[] {
  const { partitionId, start, end } = fault;
  const place = {
    partitionId,
    ...(namesRange(fault) && { startMapIndex: start, endMapIndex: end }),
    ...(fault.evidence === "log" && { evidence: "log" as const }),
    ...(fault.notes.includes("NOT_SEARCHED") && { notSearched: true as const }),
  };
  const findings: Finding[] = fault.causes.map((cause) => ({ ...cause, ...place }));
  return fault.isSuspect ? [...findings, { code: "OUTPUT_SUSPECT", ...place }] : findings;
}
