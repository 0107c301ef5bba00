"use client";

import type { ReactNode } from "react";
import { CategoryBars } from "@/components/charts";
import { AppLink, Card, EmptyState, Loaded, plural, useApi, useScope } from "@/components/ui";
import type { FleetSummary } from "@/lib/migration/store/read/fleet";
import { STATUS_LABELS } from "@/lib/shared/migration-wording";
import { listHref, STATUS_TONES } from "./looks";

export function MigrationStatusChart(): ReactNode {
  const { cluster } = useScope();
  const summary = useApi<FleetSummary>("/migrations/summary", { cluster });
  return (
    <Card title="Checkpoints by migration status" description="As of each checkpoint's newest scan">
      <Loaded query={summary}>
        {({ statuses, stale }) =>
          statuses.length === 0 ? (
            <EmptyState title="No checkpoints yet">Nothing has reported a Spark checkpoint.</EmptyState>
          ) : (
            <>
              <CategoryBars
                label="Checkpoints by migration status"
                categories={statuses.map(({ status, count }) => ({
                  label: STATUS_LABELS[status],
                  value: count,
                  tone: STATUS_TONES[status],
                  href: listHref({ status }),
                }))}
              />
              {stale > 0 && (
                <AppLink href={listHref({ scanned: "stale" })} className="link text-xs">
                  {plural(stale, "checkpoint")} not scanned in the last hour
                </AppLink>
              )}
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
