"use client";

import type { ReactNode } from "react";
import { type TimeSeries, TimeSeriesChart } from "@/components/charts";
import { AppLink, Card, EmptyState, Loaded, useApi, useScope, withParams } from "@/components/ui";
import { KIND_LOOKS } from "./looks";

export function MismatchChart(): ReactNode {
  const query = useApi<TimeSeries>("/shuffles/mismatches", useScope());
  return (
    <Card
      title="Damaged and failed reads"
      description="Each once, however often it was retried"
      actions={<AppLink href="/shuffles/failures">See failures</AppLink>}
    >
      <Loaded query={query}>
        {(data) => (
          <TimeSeriesChart
            label="Damaged and failed reads over time"
            data={data}
            kind="bars"
            unit="Reads"
            looks={KIND_LOOKS}
            hrefOf={({ from, to, series }) => withParams("/shuffles/failures", { from, to, kind: series })}
            empty={<EmptyState title="No shuffle reports in this time range" />}
          />
        )}
      </Loaded>
    </Card>
  );
}
