"use client";

import type { ReactNode } from "react";
import { MigrationStatusChart } from "@/components/migration/status-chart";
import { FirstRun } from "@/components/overview/first-run";
import { NeedsAttention } from "@/components/overview/needs-attention";
import { LastReports, SilenceNotice } from "@/components/overview/silence";
import { InflationChart } from "@/components/routing/inflation-chart";
import { MismatchChart } from "@/components/shuffle/mismatch-chart";
import { PageHeader, useClusters } from "@/components/ui";

export default function OverviewPage(): ReactNode {
  if (useClusters().data?.items.length === 0) return <FirstRun />;
  return (
    <>
      <PageHeader title="Overview" />
      <SilenceNotice />
      <NeedsAttention />
      <div className="grid gap-4 xl:grid-cols-2">
        <MismatchChart />
        <InflationChart />
        <MigrationStatusChart />
        <LastReports />
      </div>
    </>
  );
}
