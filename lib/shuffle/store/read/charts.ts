import { readTotals, type TimeSeries } from "@/lib/totals/read";
import { type Status, STATUSES } from "../../rules/verdicts";
import { BYTES, FAILURES, SHUFFLES } from "../totals";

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
