import { groupBy } from "@/lib/shared/group-by";
import { CELLS_AT_ONCE } from "../limits";
import type { Archive, Slice, SliceRequest } from "./archive";
import { cellAt, cellCount } from "./cells";
import type { Share } from "./explain";
import type { Interval } from "./intervals";
import type { Life } from "./life";
import { runsOf } from "./runs";
import type { Shuffle } from "./shuffle";
import { add, NOTHING, type Total } from "./total";

/** A read of what some Spark mappers wrote to one partition. */
export type ColumnRead = { shuffle: Shuffle; life: Life; position: number; partitionId: number; mapIds: Interval };

export type Column = {
  /** What Celeborn had counted for each mapper at the time of the read. */
  shares: Share[];
  /** Whether every mapper of the range is among them. */
  isComplete: boolean;
  losers: { mapId: number; attemptId: number; total: Total }[];
};

/** Neighbouring partitions come out of a mapper's packed value in one slice, since damage rarely stops at one. */
const WINDOW = 64;

/** What one mapper's row costs in memory, in cells. */
export const ROW_COST = 30;

/** The mappers of a range that exist. Celeborn itself never checks a range's bounds. */
export function existingMappers(life: Life, start: number, end: number): Interval {
  const count = life.state.numMappers ?? 0;
  const from = Math.min(Math.max(start, 0), count);
  return [from, Math.max(from, Math.min(end, count))];
}

/** Gives each read its column, in no particular order, with a bounded number of cells in memory. */
export async function* columnsOf<R extends ColumnRead>(archive: Archive, reads: R[]): AsyncGenerator<[R, Column]> {
  const groups = [...groupBy(reads, (read) => read.life).values()].flatMap((ofLife) => [
    ...groupBy(ofLife, (read) => `${read.mapIds}:${Math.floor(read.partitionId / WINDOW)}`).values(),
  ]);
  const fetches = groups.map((group) => ({ group, request: requestFor(group) }));
  const costOf = ({ request: { mapIds, count } }: (typeof fetches)[number]): number =>
    (mapIds[1] - mapIds[0]) * (count + ROW_COST);
  for (const run of runsOf(fetches, costOf, CELLS_AT_ONCE)) {
    const answers = await archive.slices(run.map(({ request }) => request));
    for (const [index, { group, request }] of run.entries()) {
      for (const read of group) yield [read, columnOf(read, answers[index], request.first)];
    }
  }
}

function requestFor(group: ColumnRead[]): SliceRequest {
  const { shuffle, life, mapIds } = group[0];
  const partitionIds = [...new Set(group.map((read) => read.partitionId))];
  const first = Math.min(...partitionIds);
  return { shuffle, life, mapIds, first, count: Math.max(...partitionIds) - first + 1 };
}

/** Whether Celeborn had counted this report when the read came. Without `seq`, a read waits for all of them. */
export function wasCounted(slice: Slice, { shuffle, position }: Pick<ColumnRead, "shuffle" | "position">): boolean {
  return slice.judgement?.kept !== undefined && (!shuffle.arrivals.sequenced || slice.position < position);
}

function columnOf(read: ColumnRead, slices: Slice[], first: number): Column {
  const offset = read.partitionId - first;
  const shares: Share[] = [];
  const losers: Column["losers"] = [];
  for (const slice of slices) {
    const { report, cells, judgement } = slice;
    if (!cells || offset >= cellCount(cells)) continue;
    const cell = cellAt(cells, offset);
    const total = cell.bytes === 0n ? NOTHING : cell;
    if (judgement?.result === "ignored") {
      if (total !== NOTHING) losers.push({ mapId: report.mapId, attemptId: report.attemptId, total });
    } else if (wasCounted(slice, read) && read.partitionId < judgement!.kept!) {
      const last = shares.at(-1);
      if (last?.id === report.mapId) last.total = add(last.total, total);
      else shares.push({ id: report.mapId, total });
    }
  }
  return { shares, losers, isComplete: shares.length === read.mapIds[1] - read.mapIds[0] };
}
