import { db } from "@/lib/db/client";
import type { ChartScope, TimeRange } from "@/lib/http/range-query";
import { type Points, pointsByName, readTotals, sumOf, type TimeSeries } from "@/lib/totals/read";
import { inflationOf } from "../../rules/readings";
import { findTable } from "../tables";
import { BROKER_METRIC, type Measure, tableMetric } from "../totals";

const CHARTED_TABLES = 5;
const CHARTED_BROKERS = 12;

export interface InflationSeries extends TimeSeries {
  series: { name: string; cluster: string; table: string; points: Points }[];
}

export interface BrokerSeries extends TimeSeries {
  broker: string;
}

export function inflationFrom(expected: number, excess: number): number | null {
  return expected === 0 && excess === 0 ? null : inflationOf(expected + excess, expected);
}

/** The tables that were worst at any point, a short count being as bad as an inflated one. */
export async function readInflation(scope: ChartScope): Promise<InflationSeries> {
  const queries = await readTotals({ metric: tableMetric("queries"), ...scope });
  const excess = pointsByName(await readTotals({ metric: tableMetric("excess"), ...scope }));
  const expected = pointsByName(await readTotals({ metric: tableMetric("expected"), ...scope }));
  const worst = queries.series
    .map(({ name: id, points: counts }) => {
      const points = counts.map((_, index) => {
        return inflationFrom(expected.get(id)?.[index] ?? 0, excess.get(id)?.[index] ?? 0);
      });
      return {
        id,
        points,
        queries: sumOf(counts),
        peak: Math.max(...points.map((point) => (point === null ? -1 : Math.abs(point - 1)))),
      };
    })
    .filter(({ peak }) => peak >= 0)
    .sort((left, right) => right.peak - left.peak || right.queries - left.queries)
    .slice(0, CHARTED_TABLES);

  const tables = await db().routingTable.findMany({ where: { subjectId: { in: worst.map(({ id }) => id) } } });
  const series = worst.flatMap(({ id, points }) => {
    const table = tables.find(({ subjectId }) => subjectId === id);
    if (!table) return [];
    const { name, cluster } = table;
    const isAmbiguous = tables.some((other) => other.name === name && other !== table);
    return { name: isAmbiguous ? `${name} (${cluster})` : name, cluster, table: name, points };
  });
  return { ...queries, series };
}

/** Segments a query for each of a table's brokers, most inflated first. */
export async function readBrokerSeries(cluster: string, table: string, range: TimeRange): Promise<BrokerSeries[]> {
  const { id } = await findTable(db(), cluster, table);
  const totals = await readTotals({ metric: BROKER_METRIC, subject: id, cluster, ...range });
  const byName = pointsByName(totals);
  const pointsOf = (broker: string, measure: Measure): Points | undefined => byName.get(`${measure} ${broker}`);
  function average(broker: string, measures: Measure[], over: Measure): Points {
    const sumAt = (index: number): number => sumOf(measures.map((each) => pointsOf(broker, each)?.[index] ?? 0));
    return pointsOf(broker, over)?.map((count, index) => (count ? Math.round(sumAt(index) / count) : null)) ?? [];
  }
  const excessOf = (broker: string): number => sumOf(pointsOf(broker, "excess"));

  return totals.series
    .flatMap(({ name }) => /^judged (.*)$/s.exec(name)?.[1] ?? [])
    .sort((left, right) => Math.abs(excessOf(right)) - Math.abs(excessOf(left)))
    .slice(0, CHARTED_BROKERS)
    .map((broker) => {
      const series = [
        { name: "expected", points: average(broker, ["expected"], "judged") },
        { name: "observed", points: average(broker, ["expected", "excess"], "judged") },
        { name: "processed", points: average(broker, ["processed"], "withProcessed") },
      ];
      return { ...totals, broker, series: series.filter(({ points }) => points.length > 0) };
    });
}
