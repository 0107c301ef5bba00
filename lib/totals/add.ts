import { jsonRows } from "@/lib/db/json-rows";
import { subjectId } from "@/lib/db/subject-id";
import type { Transaction } from "@/lib/db/transaction";
import { floorTo, GRAINS_MS } from "./grains";

export interface Increment {
  /** What is summed, led by its area: `shuffle.reads`. */
  metric: string;
  /** Narrows the metric to one thing, such as a table, for that thing's own page. */
  subject?: string;
  cluster: string;
  /** One line or stack of the chart. */
  series: string;
  time: number;
  /** Negative to take back a verdict that changed. */
  value: number;
}

interface Series {
  first: Increment;
  valueByBucket: Map<number, number>;
}

function sumBySeries(increments: Increment[]): Series[] {
  const all = new Map<string, Series>();
  for (const increment of increments) {
    const key = `${increment.metric}\0${increment.subject ?? ""}\0${increment.cluster}\0${increment.series}`;
    let series = all.get(key);
    if (!series) all.set(key, (series = { first: increment, valueByBucket: new Map() }));
    const bucket = floorTo(increment.time, GRAINS_MS[0]);
    series.valueByBucket.set(bucket, (series.valueByBucket.get(bucket) ?? 0) + increment.value);
  }
  return [...all.values()];
}

export async function addTotals(tx: Transaction, increments: Increment[], now: Date): Promise<void> {
  const rows = sumBySeries(increments).flatMap(
    ({ first: { metric, subject = "", cluster, series }, valueByBucket }) => {
      const names = {
        subject_id: subjectId(metric, subject),
        series_id: subjectId(cluster, series),
        metric,
        cluster,
        series,
      };
      return [...valueByBucket].map(([time, value]) => ({ ...names, time, value }));
    },
  );
  if (rows.length === 0) return;
  // In key order, so that two writers cannot deadlock.
  await tx.$executeRaw`
    INSERT INTO chart_totals (subject_id, grain_ms, bucket_ms, series_id, metric, cluster, series, value, updated_at)
    SELECT subject_id, grain, time - time % grain, series_id, metric, cluster, series, sum(value), ${now}::timestamptz
    FROM json_to_recordset(${jsonRows(rows)}::json)
      AS r(subject_id uuid, series_id uuid, metric text, cluster text, series text, time bigint, value float8),
      unnest(${GRAINS_MS}::int[]) AS grain
    GROUP BY 1, 2, 3, 4, 5, 6, 7 ORDER BY 1, 2, 3, 4
    ON CONFLICT (subject_id, grain_ms, bucket_ms, series_id)
    DO UPDATE SET value = chart_totals.value + excluded.value, updated_at = excluded.updated_at`;
}
