/** From the first number up to, but not including, the second. */
export type Interval = [number, number];

/** Adds an interval to ascending, disjoint ones. Gives their union, and the stretches that were not covered before. */
export function cover(intervals: Interval[], [from, to]: Interval): { union: Interval[]; gained: Interval[] } {
  const touching = intervals.filter(([start, end]) => end >= from && start <= to);
  const gained: Interval[] = [];
  let reached = from;
  for (const [start, end] of touching) {
    if (start > reached) gained.push([reached, start]);
    reached = Math.max(reached, end);
  }
  if (reached < to) gained.push([reached, to]);
  const merged: Interval = [Math.min(from, touching[0]?.[0] ?? from), Math.max(to, reached)];
  const union = [...intervals.filter(([, end]) => end < from), merged, ...intervals.filter(([start]) => start > to)];
  return { union, gained };
}
