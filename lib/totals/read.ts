import { db } from "@/lib/db/client";
import { clusterSql } from "@/lib/db/cluster-filter";
import { subjectId } from "@/lib/db/subject-id";
import { Problem } from "@/lib/http/problem";
import type { ChartScope } from "@/lib/http/range-query";
import { axisFor } from "./grains";

export interface TimeSeries {
  from: string;
  to: string;
  stepMs: number;
  /** A point is null where nothing was reported, which is not the same as 0. */
  series: { name: string; points: (number | null)[] }[];
}

interface TotalsQuery extends ChartScope {
  metric: string;
  subject?: string;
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
  const byName = new Map<string, (number | null)[]>();
  for (const { series, step, value } of rows) {
    if (!byName.has(series)) byName.set(series, Array(length).fill(null));
    byName.get(series)![step] = value;
  }
  return {
    from: new Date(from).toISOString(),
    to: new Date(to).toISOString(),
    stepMs,
    series: [...byName.keys()].sort().map((name) => ({ name, points: byName.get(name)! })),
  };
}

export type Points = TimeSeries["series"][number]["points"];

export function pointsByName({ series }: TimeSeries): Map<string, Points> {
  return new Map(series.map(({ name, points }) => [name, points]));
}

export function sumOf(points: Points | undefined): number {
  return points?.reduce<number>((sum, point) => sum + (point ?? 0), 0) ?? 0;
}
