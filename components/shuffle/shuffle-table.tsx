"use client";

import type { ReactNode } from "react";
import {
  Ago,
  Badge,
  type Column,
  formatCount,
  ListTable,
  NO_VALUE,
  type Params,
  StatusBadge,
  useApiList,
} from "@/components/ui";
import type { Page } from "@/lib/http/list-query";
import { shufflePath } from "@/lib/shared/paths";
import type { ShuffleView } from "@/lib/shuffle/views/shuffle";
import { formatCoverage, formatWritten, STATUS_LOOKS } from "./looks";
import { Names } from "./names";

export function ApplicationName({ appName, appId }: { appName: string | null; appId: string }): ReactNode {
  return (
    <span className="block max-w-xs wrap-anywhere md:min-w-44">
      <span className="line-clamp-2">{appName ?? appId}</span>
      {appName && <span className="line-clamp-1 text-xs font-normal text-muted">{appId}</span>}
    </span>
  );
}

export function ShuffleStatus({ status, isSuspect }: ShuffleView): ReactNode {
  return isSuspect ? <StatusBadge tone="broken">Output suspect</StatusBadge> : <Badge look={STATUS_LOOKS[status]} />;
}

const FIGURES: Column<ShuffleView>[] = [
  { header: "Status", cell: (row) => <ShuffleStatus {...row} /> },
  {
    header: "Mappers × partitions",
    numeric: true,
    hideOnPhone: true,
    cell: (row) => `${formatCount(row.numMappers)} × ${formatCount(row.numPartitions)}`,
  },
  { header: "Written", numeric: true, hideOnPhone: true, cell: formatWritten },
  { header: "Verified", numeric: true, cell: formatCoverage },
  { header: "Last report", cell: (row) => <Ago value={row.lastSeenAt} /> },
];

const ACROSS_APPLICATIONS: Column<ShuffleView>[] = [
  { header: "Application", cell: (row) => <ApplicationName {...row} /> },
  { header: "Shuffle", numeric: true, cell: (row) => row.shuffleId },
  { header: "Cluster", hideOnPhone: true, cell: (row) => <Names text={row.cluster} /> },
  ...FIGURES,
];

const WITHIN_APPLICATION: Column<ShuffleView>[] = [
  { header: "Shuffle", cell: (row) => `Shuffle ${row.shuffleId}` },
  { header: "Spark's shuffle id", numeric: true, cell: (row) => row.appShuffleId ?? NO_VALUE },
  ...FIGURES,
];

export function ShuffleTable({ params, empty }: { params: Params; empty: ReactNode }): ReactNode {
  const list = useApiList<Page<ShuffleView>>("/shuffles", params);
  const columns = params.appId ? WITHIN_APPLICATION : ACROSS_APPLICATIONS;
  return (
    <ListTable
      label="Shuffles"
      list={list}
      columns={columns}
      rowKey={shufflePath}
      rowHref={shufflePath}
      empty={empty}
    />
  );
}
