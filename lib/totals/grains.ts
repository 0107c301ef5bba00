import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/shared/units";

/** The bucket widths that are stored, finest first. */
export const GRAINS_MS = [MINUTE_MS, 15 * MINUTE_MS, 6 * HOUR_MS];

/** The finest buckets are most of the rows, and go early. */
export const FINEST_GRAIN_KEPT_MS = 14 * DAY_MS;

const STEPS_MS = [
  MINUTE_MS,
  5 * MINUTE_MS,
  15 * MINUTE_MS,
  30 * MINUTE_MS,
  2 * HOUR_MS,
  6 * HOUR_MS,
  DAY_MS,
  7 * DAY_MS,
  91 * DAY_MS,
];
const MAX_POINTS = 125;

export const floorTo = (time: number, width: number): number => Math.floor(time / width) * width;

export interface Axis {
  from: number;
  to: number;
  stepMs: number;
  grainMs: number;
  length: number;
}

/** Widens a range to whole steps of a width that a chart can show. */
export function axisFor({ from, to }: { from: number; to: number }, now: number): Axis {
  const finest = GRAINS_MS[from < now - FINEST_GRAIN_KEPT_MS ? 1 : 0];
  const stepMs = STEPS_MS.find((step) => step >= finest && (to - from) / step <= MAX_POINTS) ?? STEPS_MS.at(-1)!;
  const start = floorTo(from, stepMs);
  const length = Math.floor((to - start) / stepMs) + 1;
  const grainMs = GRAINS_MS.findLast((grain) => stepMs % grain === 0)!;
  return { from: start, to: start + length * stepMs, stepMs, grainMs, length };
}
