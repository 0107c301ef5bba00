import type { Slice } from "../rules/archive";
import { cellAt, cellCount, type Cells } from "../rules/cells";
import { type Fault, namesRange } from "../rules/fault";
import type { PartitionState } from "../rules/partition-flags";
import { toText, type TotalText } from "../rules/total";

/** `named`: a finding names it. `candidate`: it is in one of several sets that fit. `in_range`: its range was damaged. */
export type Mark = "named" | "candidate" | "in_range";

/** What one attempt of a mapper (Flink: one subpartition) wrote to a partition. */
export type ShareView = {
  id: number;
  attemptId: number;
  isCounted: boolean;
  written: TotalText | null;
  mark: Mark | null;
};

export type PartitionView = {
  partitionId: number;
  state: PartitionState;
  written: TotalText;
  /** The first mapper that a finding names, or else the start of the first damaged range. */
  firstMarked: number | null;
  items: ShareView[];
  next: string | null;
};

export type Marks = { of: (id: number) => Mark | null; first: number | null };

export function marksOf(faults: Fault[], isMap: boolean): Marks {
  const damaged = faults.filter(({ kind }) => kind === "damaged");
  const causes = damaged
    .flatMap((fault) => fault.causes)
    .filter(({ code }) => !isMap || code !== "LOSING_ATTEMPT_READ");
  const named = new Set(causes.flatMap((cause) => cause.mapIds ?? cause.subpartitionIds ?? []));
  const candidates = new Set(causes.flatMap((cause) => cause.candidates?.flat() ?? []));
  const ranges = damaged.filter(namesRange).map(({ start, end }) => [start, isMap ? end + 1 : end]);
  const [first = ranges[0]?.[0] ?? null] = [...named, ...candidates];
  const of = (id: number): Mark | null => {
    if (named.has(id)) return "named";
    if (candidates.has(id)) return "candidate";
    return ranges.some(([from, to]) => id >= from && id < to) ? "in_range" : null;
  };
  return { of, first };
}

function textAt(cells: Cells | null | undefined, index: number): TotalText | null {
  return cells && index < cellCount(cells) ? toText(cellAt(cells, index)) : null;
}

export function mapperShare({ report, judgement, cells }: Slice, marks: Marks): ShareView {
  const { mapId: id, attemptId } = report;
  return { id, attemptId, isCounted: judgement?.kept !== undefined, written: textAt(cells, 0), mark: marks.of(id) };
}

export function subpartitionShares({ report, cells }: Slice, first: number, count: number, marks: Marks): ShareView[] {
  return Array.from({ length: count }, (_, index) => {
    const id = first + index;
    return { id, attemptId: report.attemptId, isCounted: true, written: textAt(cells, index), mark: marks.of(id) };
  });
}
