import { db } from "@/lib/db/client";
import { clusterSql } from "@/lib/db/cluster-filter";
import type { ChartScope } from "@/lib/http/range-query";
import { STAGES } from "@/lib/shared/migration-wording";
import { axisFor } from "@/lib/totals/grains";
import type { TimeSeries } from "@/lib/totals/read";
import { type Status, STATUSES } from "../../rules/judge";
import type { Engine } from "../../rules/plan";
import type { Obstacle } from "../../rules/readiness";
import { parseStored } from "../subjects";
import { isStaleSql } from "./list";

export interface FleetSummary {
  /** Worst first, and only those in use. */
  statuses: { status: Status; count: number }[];
  /** Commonest first. */
  blockers: { code: Obstacle; count: number }[];
  stale: number;
  clusters: { cluster: string; engine: Engine | null }[];
}

export async function readSummary(cluster: string | undefined): Promise<FleetSummary> {
  const counts = await db().$queryRaw<{ status: Status; count: number; stale: number }[]>`
    SELECT status, count(*)::int AS count, (count(*) FILTER (WHERE ${isStaleSql()}))::int AS stale
    FROM checkpoints WHERE ${clusterSql(cluster)} GROUP BY status
    ORDER BY array_position(${[...STATUSES]}::text[], status)`;
  const blockers = await db().$queryRaw<FleetSummary["blockers"]>`
    SELECT code, count(*)::int AS count FROM checkpoints, unnest(obstacles) AS code
    WHERE ${clusterSql(cluster)} GROUP BY code ORDER BY count DESC, code`;
  const engines = await db().$queryRaw<{ cluster: string; engine: string | null }[]>`
    SELECT cluster, engine FROM cluster_engines WHERE ${clusterSql(cluster)} ORDER BY cluster`;
  return {
    statuses: counts.map(({ status, count }) => ({ status, count })),
    blockers,
    stale: counts.reduce((sum, { stale }) => sum + stale, 0),
    clusters: engines.map((row) => ({ cluster: row.cluster, engine: parseStored<Engine>(row.engine) })),
  };
}

/** Checkpoints by stage at the end of each step: today's counts, with the changes since then taken back. */
export async function readProgress({ cluster, ...range }: ChartScope): Promise<TimeSeries> {
  const { from, to, stepMs, length } = axisFor(range, Date.now());
  const rows = await db().$queryRaw<{ status: Status; step: number | null; gain: number }[]>`
    SELECT status, NULL AS step, count(*)::int AS gain FROM checkpoints WHERE ${clusterSql(cluster)} GROUP BY 1
    UNION ALL
    SELECT move.status, least(floor((extract(epoch FROM time) * 1000 - ${from}::bigint) / ${stepMs}::bigint), ${length}::int)::int, sum(move.gain)::int
    FROM checkpoint_changes c, LATERAL (VALUES (c.status, 1), (c.previous_status, -1)) AS move (status, gain)
    WHERE time >= ${new Date(from)} AND ${clusterSql(cluster)} GROUP BY 1, 2`;

  const counts = Object.entries<Status[]>(STAGES).map(([name, statuses]) => {
    const own = rows.filter(({ status }) => statuses.includes(status));
    const countAfter = (at: number): number =>
      own.reduce((sum, { step, gain }) => sum + (step === null ? gain : step > at ? -gain : 0), 0);
    return { name, points: Array.from({ length }, (_, at) => countAfter(at)) };
  });
  const isKnown = (at: number): boolean =>
    from + at * stepMs <= Date.now() && counts.some(({ points }) => points[at] > 0);
  return {
    from: new Date(from).toISOString(),
    to: new Date(to).toISOString(),
    stepMs,
    series: counts.map(({ name, points }) => ({
      name,
      points: points.map((count, at) => (isKnown(at) ? count : null)),
    })),
  };
}
