import { DAY_MS, MINUTE_MS } from "@/lib/shared/units";

/** Point `i` of each series covers `stepMs` from `from + i * stepMs`. Null means that nothing was reported. */
export interface TimeSeries {
  from: string | number;
  to: string | number;
  stepMs: number;
  series: { name: string; points: (number | null)[] }[];
}

export interface Bucket {
  start: number;
  /** One for each series. */
  values: (number | null)[];
}

const TICK_SPACINGS = [1, 5, 10, 15, 30, 60, 120, 240, 360, 720, 1440, 2880, 7200, 14_400, 43_200].map(
  (n) => n * MINUTE_MS,
);
const MAX_TICKS = 7;

const clock = new Intl.DateTimeFormat("en-US", { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const calendar = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric" });

export function toBuckets({ from, stepMs, series }: TimeSeries): Bucket[] {
  const first = new Date(from).getTime();
  return (series[0]?.points ?? []).map((_, index) => ({
    start: first + index * stepMs,
    values: series.map(({ points }) => points[index] ?? null),
  }));
}

export function isSilent({ values }: Bucket): boolean {
  return values.every((value) => value === null);
}

/** Runs of buckets in which nothing was reported, each as the starts of its first and last bucket. */
export function silentRuns(buckets: Bucket[]): { first: number; last: number }[] {
  const runs: { first: number; last: number }[] = [];
  buckets.forEach((bucket, index) => {
    if (!isSilent(bucket)) return;
    if (index > 0 && isSilent(buckets[index - 1])) runs[runs.length - 1].last = bucket.start;
    else runs.push({ first: bucket.start, last: bucket.start });
  });
  return runs;
}

/** Labels for a handful of buckets that fall on round times of the browser's zone, by bucket start. */
export function timeTicks(buckets: Bucket[], stepMs: number): Map<number, string> {
  const wanted = Math.max(stepMs, (buckets.length * stepMs) / MAX_TICKS);
  const spacing = TICK_SPACINGS.find((candidate) => candidate >= wanted) ?? wanted;
  const ticks = new Map<number, string>();
  for (const { start } of buckets) {
    const local = start - new Date(start).getTimezoneOffset() * MINUTE_MS;
    if (local % spacing >= stepMs) continue;
    const startsDay = spacing >= DAY_MS || local % DAY_MS < stepMs;
    ticks.set(start, (startsDay ? calendar : clock).format(start));
  }
  return ticks;
}
