"use client";

import type { ReactNode } from "react";
import { CategoryBars, type TimeSeries, TimeSeriesChart } from "@/components/charts";
import { Card, EmptyState, Loaded, type Look, useApi, useScope } from "@/components/ui";
import type { FleetSummary } from "@/lib/migration/store/read/fleet";
import { BLOCKER_LABELS, STAGES } from "@/lib/shared/migration-wording";
import { listHref } from "./looks";

type Stage = keyof typeof STAGES;

const STAGE_LOOKS: Record<Stage, Look> = {
  v2: { label: "On V2", tone: "fine" },
  ready: { label: "Ready or upgrading", tone: "info" },
  unassessed: { label: "Not assessed", tone: "unknown" },
  blocked: { label: "Blocked", tone: "warning" },
  broken: { label: "Failed or unreadable", tone: "broken" },
};

export function ProgressChart(): ReactNode {
  const progress = useApi<TimeSeries>("/migrations/progress", useScope());
  return (
    <Card title="The fleet over time" description="Each checkpoint counts under its last known status">
      <Loaded query={progress}>
        {(data) => (
          <TimeSeriesChart
            label="Checkpoints by status over time"
            data={data}
            kind="bars"
            unit="Checkpoints"
            looks={STAGE_LOOKS}
            hrefOf={({ series }) => listHref({ status: series && STAGES[series as Stage].join(",") })}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function BlockersChart({ blockers }: Pick<FleetSummary, "blockers">): ReactNode {
  return (
    <Card title="Commonest blockers" description="One checkpoint can have several">
      {blockers.length === 0 ? (
        <EmptyState title="No blocker is known">Blockers show once a plan or an engine is declared.</EmptyState>
      ) : (
        <CategoryBars
          label="Checkpoints by blocker"
          categories={blockers.map(({ code, count }) => ({
            label: BLOCKER_LABELS[code],
            value: count,
            href: listHref({ blocker: code }),
          }))}
        />
      )}
    </Card>
  );
}
