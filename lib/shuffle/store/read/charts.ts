import type { ChartScope } from "@/lib/http/range-query";
import { pointsByName, readTotals, sumOf, type TimeSeries } from "@/lib/totals/read";
import { type Status, STATUSES } from "../../rules/verdicts";
import { BYTES, FAILURES, SHUFFLES } from "../totals";

export function readMismatches(range: ChartScope): Promise<TimeSeries> {
  return readTotals({ metric: FAILURES, ...range });
}

export type CoverageView = {
  /** In percent. */
  chart: TimeSeries;
  bytesWritten: string;
  bytesVerified: string;
  shuffles: Record<Status, number>;
};

export async function readCoverage(range: ChartScope): Promise<CoverageView> {
  const bytes = await readTotals({ metric: BYTES, ...range });
  const shuffles = pointsByName(await readTotals({ metric: SHUFFLES, ...range }));
  const byName = pointsByName(bytes);
  const verified = byName.get("verified") ?? [];
  const points = (byName.get("written") ?? []).map((written, at) =>
    written ? Math.floor((1000 * (verified[at] ?? 0)) / written) / 10 : null,
  );
  return {
    chart: { ...bytes, series: points.length > 0 ? [{ name: "coverage", points }] : [] },
    bytesWritten: String(BigInt(Math.round(sumOf(byName.get("written"))))),
    bytesVerified: String(BigInt(Math.round(sumOf(byName.get("verified"))))),
    shuffles: Object.fromEntries(
      STATUSES.map((status) => [status, sumOf(shuffles.get(status))]),
    ) as CoverageView["shuffles"],
  };
}
