"use client";

import type { ReactNode } from "react";
import { AREA_NAMES } from "@/components/incidents/badges";
import {
  Ago,
  AppLink,
  Card,
  type Cluster,
  type Column,
  DataTable,
  formatDuration,
  Loaded,
  Notice,
  StatusBadge,
  useClusters,
  useNow,
  useScope,
} from "@/components/ui";
import { ALL_DEMO_CLUSTERS } from "@/lib/shared/demo-clusters";
import { HOUR_MS } from "@/lib/shared/units";

export const WATCHED_AREAS = ["shuffle", "routing", "migration"] as const;
const SILENT_AFTER_MS = HOUR_MS;
const SILENCES_NAMED = 3;

function isSilent(lastReportAt: string, now: number): boolean {
  return now - Date.parse(lastReportAt) > SILENT_AFTER_MS;
}

function useClustersInScope(): Cluster[] {
  const { cluster } = useScope();
  const clusters = useClusters().data?.items ?? [];
  if (cluster === ALL_DEMO_CLUSTERS) return clusters.filter(({ demo }) => demo);
  return clusters.filter(({ name, demo }) => (cluster ? name === cluster : !demo));
}

/** An area of a cluster that has reported, now or in the past. */
export interface Feed {
  area: (typeof WATCHED_AREAS)[number];
  cluster: string;
  at: string;
  isSilent: boolean;
}

export function useFeeds(): Feed[] {
  const now = useNow();
  return useClustersInScope().flatMap(({ name: cluster, lastReportAt }) =>
    WATCHED_AREAS.flatMap((area) => {
      const at = lastReportAt[area];
      return at ? [{ area, cluster, at, isSilent: isSilent(at, now) }] : [];
    }),
  );
}

export function SilenceNotice(): ReactNode {
  const silences = useFeeds().filter(({ isSilent }) => isSilent);
  if (silences.length === 0) return null;
  const named = silences
    .slice(0, SILENCES_NAMED)
    .map(({ area, cluster }) => `${AREA_NAMES[area].toLowerCase()} in ${cluster}`);
  if (silences.length > named.length) named.push(`${silences.length - named.length} more`);
  return (
    <Notice tone="unknown" action={<AppLink href="/sources">Check sources</AppLink>}>
      <strong className="font-semibold">Cannot tell:</strong> no report for over {formatDuration(SILENT_AFTER_MS)} on{" "}
      {new Intl.ListFormat("en-US").format(named)}.
    </Notice>
  );
}

function LastReport({ at }: { at: string | null }): ReactNode {
  const now = useNow();
  if (!at) return <span className="text-muted">Not watched</span>;
  if (!isSilent(at, now)) return <Ago value={at} />;
  return <StatusBadge tone="unknown">Silent for {formatDuration(now - Date.parse(at))}</StatusBadge>;
}

const COLUMNS: Column<Cluster>[] = [
  { header: "Cluster", cell: ({ name }) => <span className="font-medium wrap-anywhere">{name}</span> },
  ...WATCHED_AREAS.map((area): Column<Cluster> => ({
    header: AREA_NAMES[area],
    cell: ({ lastReportAt }) => <LastReport at={lastReportAt[area]} />,
  })),
];

export function LastReports(): ReactNode {
  const query = useClusters();
  const clusters = useClustersInScope();
  return (
    <Card
      title="Last received"
      description="When a report last arrived, whatever its own date. What is not reported is not checked."
      actions={<AppLink href="/sources">Sources</AppLink>}
    >
      <Loaded query={query}>
        {() =>
          clusters.length > 0 ? (
            <DataTable label="Last received" columns={COLUMNS} rows={clusters} rowKey={({ name }) => name} />
          ) : (
            <Notice tone="unknown">This cluster has never reported.</Notice>
          )
        }
      </Loaded>
    </Card>
  );
}
