import { LONG_MAX, parseInteger } from "./java";
import { isTimeUnit, toMillis } from "./time/units";

/** Epoch milliseconds, both ends included. */
export type Interval = { readonly min: bigint; readonly max: bigint };

/** What a filter asks for: null keeps every segment, a list keeps those that overlap any entry. */
export type Windows = readonly Interval[] | null;

export const MAX_TIME = LONG_MAX;

/** What a broker holds for a segment whose times it does not know. */
export const DEFAULT_INTERVAL: Interval = { min: 0n, max: MAX_TIME };

export function isDefaultInterval({ min, max }: Interval): boolean {
  return min === 0n && max === MAX_TIME;
}

/** The interval that the time pruner reads from a segment's ZooKeeper fields. */
export function segmentInterval(fields: Readonly<Record<string, string | null | undefined>> | null): Interval {
  const start = parseInteger(fields?.["segment.start.time"] ?? "") ?? -1n;
  const end = parseInteger(fields?.["segment.end.time"] ?? "") ?? -1n;
  if (start < 0n || start > end) return DEFAULT_INTERVAL;
  const stated = fields?.["segment.time.unit"] ?? "";
  const unit = isTimeUnit(stated) ? stated : "DAYS";
  return { min: toMillis(start, unit), max: toMillis(end, unit) };
}

export function between(min: bigint, max: bigint): Interval[] {
  return min <= max ? [{ min, max }] : [];
}

function overlaps(a: Interval, b: Interval): boolean {
  return a.min <= b.max && b.min <= a.max;
}

function compare(a: Interval, b: Interval): number {
  if (a.min !== b.min) return a.min < b.min ? -1 : 1;
  return Number(a.max > b.max) - Number(a.max < b.max);
}

function appendMerging(list: Interval[], next: Interval): void {
  const last = list.at(-1);
  if (!last || !overlaps(last, next)) list.push(next);
  else
    list[list.length - 1] = {
      min: last.min < next.min ? last.min : next.min,
      max: last.max > next.max ? last.max : next.max,
    };
}

/** The same times, sorted and with no overlaps. */
export function normalise(intervals: readonly Interval[]): readonly Interval[] {
  if (intervals.every((interval, i) => i === 0 || intervals[i - 1].max < interval.min)) return intervals;
  const merged: Interval[] = [];
  for (const interval of intervals.toSorted(compare)) appendMerging(merged, interval);
  return merged;
}

// Like the broker's, the next three assume sorted lists and never sort. Given others, they lose what the broker loses.

export function intersect(left: readonly Interval[], right: readonly Interval[]): Interval[] {
  const common: Interval[] = [];
  for (let l = 0, r = 0; l < left.length && r < right.length;) {
    const [a, b] = [left[l], right[r]];
    if (overlaps(a, b)) common.push({ min: a.min > b.min ? a.min : b.min, max: a.max < b.max ? a.max : b.max });
    if (a.max <= b.max) l++;
    else r++;
  }
  return common;
}

export function unite(left: readonly Interval[], right: readonly Interval[]): Interval[] {
  const united: Interval[] = [];
  for (let l = 0, r = 0; l < left.length || r < right.length;) {
    const takeLeft = r === right.length || (l < left.length && compare(left[l], right[r]) <= 0);
    appendMerging(united, takeLeft ? left[l++] : right[r++]);
  }
  return united;
}

export function complement(intervals: readonly Interval[]): Interval[] {
  const gaps: Interval[] = [];
  let start = 0n;
  for (const { min, max } of intervals) {
    if (min > start) gaps.push({ min: start, max: min - 1n });
    if (max === MAX_TIME) return gaps;
    start = max + 1n;
  }
  gaps.push({ min: start, max: MAX_TIME });
  return gaps;
}

/** Combines one or more lists in the broker's order, which shows in the result when one of them is unsorted. */
export function combineByHalves(lists: (readonly Interval[])[], combine: typeof unite): readonly Interval[] {
  if (lists.length === 1) return lists[0];
  const half = lists.length >> 1;
  return combine(combineByHalves(lists.slice(0, half), combine), combineByHalves(lists.slice(half), combine));
}
