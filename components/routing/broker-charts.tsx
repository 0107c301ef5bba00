"use client";

import type { ReactNode } from "react";
import { TimeSeriesChart } from "@/components/charts";
import { Card, EmptyState, Loaded, useApi, useScope, withParams } from "@/components/ui";
import type { BrokerSeries } from "@/lib/routing/store/read/charts";

const LOOKS = {
  observed: { label: "Queried" },
  expected: { label: "Needed" },
  processed: { label: "Processed by servers" },
};

export function BrokerCharts({ path }: { path: string }): ReactNode {
  const { from, to } = useScope();
  const query = useApi<{ items: BrokerSeries[] }>(`${path}/series`, { from, to });
  const hasProcessed = query.data?.items.some(({ series }) => series.some(({ name }) => name === "processed"));
  return (
    <Card
      title="Needed and queried, by broker"
      description={`Servers discard stuck segments themselves.${hasProcessed ? " While “processed” stays level, results are unaffected." : ""}`}
    >
      <Loaded query={query}>
        {({ items }) =>
          items.length === 0 ? (
            <EmptyState title="No judged queries in this time range" />
          ) : (
            <div className="grid gap-6 lg:grid-cols-2 lg:*:only:col-span-2">
              {items.map(({ broker, ...data }) => (
                <div key={broker} className="min-w-0 space-y-1">
                  <h3 className="font-medium wrap-anywhere">{broker}</h3>
                  <TimeSeriesChart
                    label={`Segments needed and queried on ${broker}`}
                    data={data}
                    kind="lines"
                    unit="Segments a query"
                    looks={LOOKS}
                    height={160}
                    hrefOf={({ from, to }) => withParams(path, { tab: "queries", search: broker, from, to })}
                  />
                </div>
              ))}
            </div>
          )
        }
      </Loaded>
    </Card>
  );
}
