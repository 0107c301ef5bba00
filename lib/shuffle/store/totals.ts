import type { Work } from "@/lib/work";
import type { Fault } from "../rules/fault";
import { shownLife, type ShuffleState, statusOf } from "../rules/shuffle";

// Every chart total is a function of a shuffle's state or of a fault, so a change adds the new value and takes back the old.

export const FAILURES = "shuffle.failures";
export const SHUFFLES = "shuffle.shuffles";
export const BYTES = "shuffle.bytes";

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
