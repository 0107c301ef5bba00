"use client";

import { plural, useApi, useScope } from "@/components/ui";
import type { FleetSummary } from "@/lib/migration/store/read/fleet";
import type { TableListPage } from "@/lib/routing/store/read/table-list";
import type { CoverageView } from "@/lib/shuffle/store/read/charts";
import type { Feed } from "./silence";

/** Reports can arrive and prove nothing: they may be old, or half of a comparison. */
export interface Checked {
  isAnyChecked: boolean;
  /** What went unchecked. */
  gap: string | null;
}

function shufflesChecked({ bytesVerified }: CoverageView): Checked {
  const isAnyChecked = Number(bytesVerified) > 0;
  return { isAnyChecked, gap: isAnyChecked ? null : "Nothing verified in the last day" };
}

function tablesChecked({ counts: { healthy, silent, unchecked } }: TableListPage): Checked {
  const unread = silent + unchecked;
  const gap = unread > 0 ? `${plural(unread, "table")} not checked in the last hour` : null;
  return { isAnyChecked: healthy > 0, gap: gap ?? (healthy > 0 ? null : "No table was found healthy") };
}

function checkpointsChecked({ statuses, stale }: FleetSummary): Checked {
  const all = statuses.reduce((sum, { count }) => sum + count, 0);
  const gap = stale > 0 ? `${plural(stale, "checkpoint")} not scanned in the last hour` : null;
  return { isAnyChecked: all > stale, gap: all > 0 ? gap : "No checkpoint was scanned" };
}

/** As of now, whatever the time range. An area is undefined until it has loaded. */
export function useChecked(): Record<Feed["area"], Checked | undefined> {
  const { cluster } = useScope();
  const shuffles = useApi<CoverageView>("/shuffles/coverage", { cluster, from: "now-24h", to: "now" }).data;
  const tables = useApi<TableListPage>("/routing/tables", { cluster, from: "now-1h", to: "now", limit: 1 }).data;
  const checkpoints = useApi<FleetSummary>("/migrations/summary", { cluster }).data;
  return {
    shuffle: shuffles && shufflesChecked(shuffles),
    routing: tables && tablesChecked(tables),
    migration: checkpoints && checkpointsChecked(checkpoints),
  };
}
