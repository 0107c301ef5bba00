import { readTotals, type TimeSeries } from "@/lib/totals/read";
import type { Work } from "@/lib/work";
import type { Fault } from "../rules/fault";
import { type ShuffleState, shownLife, statusOf } from "../rules/shuffle";
import { type Status, STATUSES } from "../rules/verdicts";

// Every chart total is a function of a shuffle's state or of a fault, so a change adds the new value and takes back the old.

const FAILURES = "shuffle.failures";
const SHUFFLES = "shuffle.shuffles";
const BYTES = "shuffle.bytes";

/** A wrongly blamed range is the same mismatch as the damaged one, and is not counted beside it. */
export function countFault({ totals }: Work, cluster: string, { kind, time }: Fault, value: 1 | -1): void {
  if (kind !== "blamed") totals.push({ metric: FAILURES, cluster, series: kind, time, value });
}

/** Shows a minute with reports and no failure as zero, not as silence. */
export function countActivity({ totals }: Work, cluster: string, time: number): void {
  totals.push({ metric: FAILURES, cluster, series: "damaged", time, value: 0 });
}

/** All of a shuffle's bytes count at one time, so that no step of the chart verifies more than it wrote. */
export function countShuffle(
  { totals }: Work,
  cluster: string,
  before: ShuffleState | null,
  after: ShuffleState,
): void {
  const add = (metric: string, series: string, value: number): void => {
    if (value !== 0) totals.push({ metric, cluster, series, time: after.arrivals.chartTime, value });
  };
  for (const [series, field] of [
    ["written", "bytesWritten"],
    ["verified", "bytesVerified"],
  ] as const) {
    add(
      BYTES,
      series,
      Number(BigInt(shownLife(after.derived)[field]) - BigInt(before ? shownLife(before.derived)[field] : 0)),
    );
  }
  if (before && statusOf(before) === statusOf(after)) return;
  if (before) add(SHUFFLES, statusOf(before), -1);
  add(SHUFFLES, statusOf(after), 1);
}

type Range = { cluster?: string; from: number; to: number };

export function readMismatches(range: Range): Promise<TimeSeries> {
  return readTotals({ metric: FAILURES, ...range });
}

export type CoverageView = {
  /** In percent. */
  chart: TimeSeries;
  bytesWritten: string;
  bytesVerified: string;
  shuffles: Record<Status, number>;
};

function pointsOf({ series }: TimeSeries, name: string): (number | null)[] {
  return series.find((candidate) => candidate.name === name)?.points ?? [];
}

function sumOf(totals: TimeSeries, name: string): number {
  return pointsOf(totals, name).reduce<number>((sum, point) => sum + (point ?? 0), 0);
}

export async function readCoverage(range: Range): Promise<CoverageView> {
  const bytes = await readTotals({ metric: BYTES, ...range });
  const shuffles = await readTotals({ metric: SHUFFLES, ...range });
  const verified = pointsOf(bytes, "verified");
  const points = pointsOf(bytes, "written").map((written, at) =>
    written ? Math.floor((1000 * (verified[at] ?? 0)) / written) / 10 : null,
  );
  return {
    chart: { ...bytes, series: points.length > 0 ? [{ name: "coverage", points }] : [] },
    bytesWritten: String(BigInt(Math.round(sumOf(bytes, "written")))),
    bytesVerified: String(BigInt(Math.round(sumOf(bytes, "verified")))),
    shuffles: Object.fromEntries(
      STATUSES.map((status) => [status, sumOf(shuffles, status)]),
    ) as CoverageView["shuffles"],
  };
}
