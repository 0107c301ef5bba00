"use client";

import type { ReactNode } from "react";
import { TimeSeriesChart } from "@/components/charts";
import {
  Card,
  EmptyState,
  formatCount,
  formatSize,
  Loaded,
  Stat,
  StatRow,
  useApi,
  useScope,
  withParams,
} from "@/components/ui";
import type { Status } from "@/lib/shuffle/rules/verdicts";
import type { CoverageView } from "@/lib/shuffle/store/read/charts";
import { formatCoverage, STATUS_LOOKS } from "./looks";

const COUNTED: Status[] = ["mismatch", "failed", "incomplete", "unchecked"];

export function StatusStats(): ReactNode {
  const { data } = useApi<CoverageView>("/shuffles/coverage", useScope());
  if (!data) return null;
  return (
    <StatRow>
      {COUNTED.map((status) => {
        const { label, tone } = STATUS_LOOKS[status];
        const count = data.shuffles[status];
        return (
          <Stat
            key={status}
            label={label}
            value={formatCount(count)}
            hint={count === 1 ? "shuffle" : "shuffles"}
            tone={count > 0 ? tone : undefined}
            href={`/shuffles?status=${status}`}
          />
        );
      })}
      <Stat
        label="Coverage"
        value={formatCoverage(data)}
        hint={`of ${formatSize(data.bytesWritten)} verified`}
        href="/shuffles/applications"
      />
    </StatRow>
  );
}

export function CoverageChart(): ReactNode {
  const query = useApi<CoverageView>("/shuffles/coverage", useScope());
  return (
    <Card
      title="Coverage"
      description="The share of written bytes that matching reads verified, by when each shuffle began"
    >
      <Loaded query={query}>
        {({ chart }) => (
          <TimeSeriesChart
            label="Coverage over time"
            data={chart}
            kind="lines"
            unit="Verified"
            looks={{ coverage: { label: "Verified share" } }}
            format={(percent) => `${formatCount(percent)}%`}
            hrefOf={({ from, to }) => withParams("/shuffles", { from, to })}
            empty={<EmptyState title="No checked bytes in this time range" />}
          />
        )}
      </Loaded>
    </Card>
  );
}
