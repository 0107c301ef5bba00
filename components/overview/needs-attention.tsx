"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { INCIDENT_COLUMNS, incidentHref } from "@/components/incidents/columns";
import type { IncidentPage } from "@/components/incidents/types";
import { AppLink, Card, DataTable, formatCount, Loaded, Notice, plural, useApi, useScope } from "@/components/ui";
import { useChecked } from "./checked";
import { useFeeds } from "./silence";

const ROWS_SHOWN = 5;

function NothingOpen({ muted }: { muted: number }): ReactNode {
  const isAnyChecked = Object.values(useChecked()).some((area) => area?.isAnyChecked);
  if (useFeeds().every(({ isSilent }) => isSilent)) {
    return (
      <Notice tone="unknown" title="No open incidents, but nothing is reporting">
        Without reports there is no telling whether all is well. Check the <AppLink href="/sources">sources</AppLink>.
      </Notice>
    );
  }
  if (muted > 0) {
    return (
      <Notice tone="info" title="No open incidents">
        <AppLink href="/incidents?state=muted">{plural(muted, "muted incident")}</AppLink> will return when the mute
        ends, or on getting worse.
      </Notice>
    );
  }
  return (
    <Notice tone={isAnyChecked ? "fine" : "unknown"} title="No open incidents">
      {isAnyChecked
        ? "Nothing in the reports that arrived needs a person."
        : "Reports are arriving, but none has lately shown anything to be fine."}
    </Notice>
  );
}

function summaryOf({ open, acknowledged, muted }: IncidentPage["counts"]): string {
  const others = Object.entries({ acknowledged, muted }).filter(([, count]) => count > 0);
  const counts = [["open", open] as const, ...others].map(([state, count]) => `${formatCount(count)} ${state}`);
  return `${counts.join(", ")}. Worst first, whatever the time range.`;
}

export function useAttention(): UseQueryResult<IncidentPage> {
  const { cluster } = useScope();
  return useApi("/incidents", { cluster, state: "open,acknowledged", sort: "worst", limit: ROWS_SHOWN });
}

export function NeedsAttention(): ReactNode {
  const query = useAttention();
  const notShown = query.data ? query.data.total - query.data.items.length : 0;
  return (
    <Card
      title="Needs attention"
      description={query.data && summaryOf(query.data.counts)}
      actions={
        <AppLink href="/incidents">{notShown > 0 ? `See ${formatCount(notShown)} more` : "All incidents"}</AppLink>
      }
    >
      <Loaded query={query}>
        {({ items, counts }) =>
          items.length === 0 ? (
            <NothingOpen muted={counts.muted} />
          ) : (
            <DataTable
              label="Needs attention"
              columns={INCIDENT_COLUMNS}
              rows={items}
              rowKey={({ id }) => id}
              rowHref={incidentHref}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
