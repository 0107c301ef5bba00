import { db } from "@/lib/db/client";
import { clusterSql } from "@/lib/db/cluster-filter";
import { subjectId } from "@/lib/db/subject-id";
import { Problem } from "@/lib/http/problem";
import { axisFor } from "./grains";

export interface TimeSeries {
  from: string;
  to: string;
  stepMs: number;
  /** A point is null where nothing was reported, which is not the same as 0. */
  series: { name: string; points: (number | null)[] }[];
}

interface TotalsQuery {
  metric: string;
  subject?: string;
  cluster?: string;
  from: number;
  to: number;
}

/** Sums a metric over a range. Series of the same name in several clusters are added together. */
export async function readTotals({ metric, subject = "", cluster, ...range }: TotalsQuery): Promise<TimeSeries> {
  if (range.from > range.to) throw new Problem(400, "The range ends before it starts.");
  const { from, to, stepMs, grainMs, length } = axisFor(range, Date.now());
  const rows = await db().$queryRaw<{ series: string; step: number; value: number }[]>`
    SELECT series, ((bucket_ms - ${from}::bigint) / ${stepMs}::bigint)::int AS step, sum(value) AS value
    FROM chart_totals
    WHERE subject_id = ${subjectId(metric, subject)}::uuid AND grain_ms = ${grainMs}::int
      AND bucket_ms >= ${from}::bigint AND bucket_ms < ${to}::bigint AND ${clusterSql(cluster)}
    GROUP BY 1, 2`;
  const pointsByName = new Map<string, (number | null)[]>();
  for (const { series, step, value } of rows) {
    if (!pointsByName.has(series)) pointsByName.set(series, Array(length).fill(null));
    pointsByName.get(series)![step] = value;
  }
  return {
    from: new Date(from).toISOString(),
    to: new Date(to).toISOString(),
    stepMs,
    series: [...pointsByName.keys()].sort().map((name) => ({ name, points: pointsByName.get(name)! })),
  };
}
