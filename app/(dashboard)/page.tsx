"use client";

import type { ReactNode } from "react";
import { MigrationStatusChart } from "@/components/migration/status-chart";
import { AreaTiles } from "@/components/overview/area-tiles";
import { FirstRun } from "@/components/overview/first-run";
import { NeedsAttention } from "@/components/overview/needs-attention";
import { NoChannelNotice } from "@/components/overview/no-channel-notice";
import { LastReports, SilenceNotice } from "@/components/overview/silence";
import { InflationChart } from "@/components/routing/inflation-chart";
import { MismatchChart } from "@/components/shuffle/mismatch-chart";
import { PageHeader, useClusters } from "@/components/ui";

export default function OverviewPage(): ReactNode {
  if (useClusters().data?.items.length === 0) return <FirstRun />;
  return (
    <>
      <PageHeader title="Overview" />
      <AreaTiles />
      <SilenceNotice />
      <NeedsAttention />
      <NoChannelNotice />
      <div className="grid gap-4 xl:grid-cols-3">
        <MismatchChart />
        <InflationChart />
        <MigrationStatusChart />
      </div>
      <LastReports />
    </>
  );
}
