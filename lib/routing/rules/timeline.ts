import { DAY_MS } from "@/lib/shared/units";
import { countDated, endOfNewest, newestCommits, type PlacedSegment, since } from "./commits";
import { expectedOf, type Share, sumOf } from "./expectation";
import type { Windows } from "./pruning";
import type { TableVersion } from "./table-version";
import { consumingOf } from "./verdict";

const MAX_BUCKETS = 90;
const STEPS_MS = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * 60_000);

/** The part of the timeline to show; all of it by default. */
export interface Span {
  spanFrom?: number;
  spanTo?: number;
}

export interface TimelineBucket {
  from: number;
  needed: number;
  stuck: number;
  pruned: number;
}

export interface TimelineLane {
  cluster: string;
  /** All that the query needs here, with the segments that have no times and so no bucket. */
  expected: number;
  buckets: TimelineBucket[];
  /** Over the whole table, whatever the span. */
  totals: { needed: number; stuck: number; pruned: number; consuming: number; undated: number };
}

export interface Timeline {
  from: number;
  to: number;
  step: number;
  /** The query's windows, cut to the span. Null when it is not pruned by time. */
  windows: { from: number; to: number }[] | null;
  lanes: TimelineLane[];
  /** Extra segments that nothing identifies. They are among those counted as pruned. */
  unplaced: number;
}

/** Dated segments that the windows select and that end at or after `time`, by inclusion and exclusion. */
function selectedSince(version: TableVersion, windows: Windows, time: number): number {
  const later = countDated(version, [since(time)]);
  if (windows === null) return later;
  return countDated(version, windows) + later - countDated(version, [...windows, since(time)]);
}

function laneOf(cluster: string, shares: Share[], stuck: PlacedSegment[], edges: number[]): TimelineLane {
  const stuckEnds = stuck.map(({ segment }) => Number(segment.interval.max));
  const all = edges.map((edge) => sumOf(shares, ({ table }) => selectedSince(table.version, null, edge)));
  const needed = edges.map((edge) =>
    sumOf(shares, ({ table, plan }) => selectedSince(table.version, plan.windows, edge)),
  );
  const buckets = edges.slice(0, -1).map((from, index) => {
    const neededHere = needed[index] - needed[index + 1];
    const stuckHere = stuckEnds.filter((end) => end >= from && end < edges[index + 1]).length;
    return { from, needed: neededHere, stuck: stuckHere, pruned: all[index] - all[index + 1] - neededHere - stuckHere };
  });
  const dated = sumOf(shares, ({ table }) => countDated(table.version, null));
  const neededInAll = sumOf(shares, ({ table, plan }) => countDated(table.version, plan.windows));
  const consuming = sumOf(shares, ({ table }) => consumingOf(table.version).length);
  const undated = sumOf(shares, ({ table }) => table.version.all.size) - dated - consuming;
  const pruned = dated - neededInAll - stuck.length;
  return {
    cluster,
    expected: expectedOf(shares),
    buckets,
    totals: { needed: neededInAll, stuck: stuck.length, pruned, consuming, undated },
  };
}

/**
 * The segments behind an excess: those that a probe named, then the newest remote commits. Local ones get stuck by
 * accident, so a count says nothing of which they are.
 */
export function inferStuck(shares: Share[], excess: number, named: PlacedSegment[]): PlacedSegment[] {
  const stuck = new Map<string, PlacedSegment>();
  function take(candidates: PlacedSegment[]): void {
    for (const placed of candidates) {
      const {
        table,
        segment: { name, interval },
      } = placed;
      const windows = shares.find((share) => share.table.cluster === table.cluster && share.table.table === table.table)
        ?.plan.windows;
      const isPrunable = windows?.length && !windows.some(({ min, max }) => min <= interval.max && interval.min <= max);
      if (isPrunable && stuck.size < excess) stuck.set(`${table.cluster} ${table.table} ${name}`, placed);
    }
  }
  take(named);
  const remote = shares.filter(({ table }) => table.isRemote);
  const remoteTables = remote.map(({ table }) => table);
  if (stuck.size < excess) take(newestCommits(remoteTables, excess + expectedOf(remote)));
  return [...stuck.values()];
}

function wholeSpan(shares: Share[]): { from: number; to: number } {
  const versions = shares.map(({ table }) => table.version);
  const dated = sumOf(versions, (version) => countDated(version, null));
  const times = shares.map(({ table }) => table.time);
  if (dated > 0) times.push(endOfNewest(versions, dated), endOfNewest(versions, 1));
  return { from: Math.min(...times), to: Math.max(...times) + 1 };
}

/** Segments are cut at round times, and any other step would make the bars uneven. */
function stepFor(length: number): number {
  const least = length / MAX_BUCKETS;
  return STEPS_MS.find((step) => step >= least) ?? Math.ceil(least / DAY_MS) * DAY_MS;
}

/**
 * Segments by cluster and by the time at which they end. It is built from counts, so its cost does not follow the
 * table's size. `stuck` holds only segments that the query does not need.
 */
export function buildTimeline(shares: Share[], stuck: PlacedSegment[], span: Span, excess = 0): Timeline {
  const whole = wholeSpan(shares);
  const start = span.spanFrom ?? whole.from;
  const end = Math.max(start + 1, span.spanTo ?? whole.to);
  const step = stepFor(end - start);
  const from = start - (start % step);
  const edges = Array.from({ length: Math.ceil((end - from) / step) + 1 }, (_, index) => from + index * step);
  const to = edges.at(-1)!;
  const windows = shares
    .flatMap(({ plan }) => plan.windows ?? [])
    .map(({ min, max }) => ({ from: Math.max(from, Number(min)), to: Math.min(to, Number(max)) }))
    .filter((window) => window.from <= window.to);
  const distinctWindows = [...new Map(windows.map((window) => [`${window.from} ${window.to}`, window])).values()];
  const lanes = [...new Set(shares.map(({ table }) => table.cluster))].map((cluster) => {
    const isHere = ({ table }: Share | PlacedSegment): boolean => table.cluster === cluster;
    return laneOf(cluster, shares.filter(isHere), stuck.filter(isHere), edges);
  });
  const isPruned = shares.some(({ plan }) => plan.windows !== null);
  return {
    from,
    to,
    step,
    windows: isPruned ? distinctWindows.slice(0, MAX_BUCKETS) : null,
    lanes,
    unplaced: excess - stuck.length,
  };
}
