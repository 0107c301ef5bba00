"use client";

import type { ReactNode } from "react";
import { type ChartTarget, TimeSeriesChart } from "@/components/charts";
import { Card, EmptyState, formatRatio, Loaded, useApi, useScope, withParams } from "@/components/ui";
import type { InflationSeries } from "@/lib/routing/store/read/charts";
import { tablePath } from "@/lib/shared/paths";

/** A table in the legend leads to its page, and a point in time to the queries behind it. */
function hrefOf(data: InflationSeries, { from, to, series }: ChartTarget): string {
  const table = data.series.find(({ name }) => name === series);
  if (table && from === undefined) return tablePath(table.cluster, table.table);
  return withParams("/routing", { tab: "queries", from, to, table: table?.table });
}

export function InflationChart(): ReactNode {
  const query = useApi<InflationSeries>("/routing/inflation", useScope());
  return (
    <Card title="Segment inflation by table" description="Segments queried for each one needed, worst tables first">
      <Loaded query={query}>
        {(data) => (
          <TimeSeriesChart
            label="Segment inflation over time, by table"
            data={data}
            kind="lines"
            unit="Queried ÷ needed"
            format={formatRatio}
            baseline={{ value: 1, label: "Healthy" }}
            hrefOf={(target) => hrefOf(data, target)}
            empty={<EmptyState title="No judged queries in this time range" />}
          />
        )}
      </Loaded>
    </Card>
  );
}
