"use client";

import type { ReactNode } from "react";
import {
  Ago,
  Badge,
  Card,
  CellNote,
  type Column,
  EmptyState,
  FilterBar,
  formatCount,
  formatRatio,
  ListTable,
  type Look,
  SearchBox,
  useApiList,
  useFilters,
  useScope,
} from "@/components/ui";
import type { Page } from "@/lib/http/list-query";
import type { Status } from "@/lib/routing/rules/status";
import type { TableSummary } from "@/lib/routing/store/read/table-list";
import { tablePath } from "@/lib/shared/paths";
import { EXAMPLE_RECORDS } from "./examples";
import { costlyFilters, FINDINGS } from "./looks";

export const TABLE_STATUSES: Record<Status, Look> = {
  rows_at_risk: { label: "Rows may be missing", tone: "broken" },
  stuck: { label: "Segments stuck", tone: "warning" },
  suspect: { label: "Segments may be stuck", tone: "warning" },
  pruner_off: { label: "Time pruner off", tone: "warning" },
  unchecked: { label: "Cannot tell", tone: "unknown" },
  silent: { label: "No recent readings", tone: "unknown" },
  healthy: { label: "Brokers healthy", tone: "fine" },
};

const COLUMNS: Column<TableSummary>[] = [
  {
    header: "Table",
    cell: ({ table, cluster, isLogical }) => (
      <>
        <span className="wrap-anywhere">{table}</span>
        <CellNote>{isLogical ? `${cluster}, logical table` : cluster}</CellNote>
      </>
    ),
  },
  {
    header: "Status",
    cell: ({ status, codes }) => (
      <span className="inline-flex flex-wrap gap-1">
        {costlyFilters(codes).map((code) => (
          <Badge key={code} look={FINDINGS[code]} />
        ))}
        <Badge look={TABLE_STATUSES[status]} />
      </span>
    ),
  },
  { header: "Inflation", numeric: true, cell: ({ inflation }) => formatRatio(inflation) },
  { header: "Queries", numeric: true, cell: ({ queries }) => formatCount(queries) },
  { header: "Extra segments", numeric: true, cell: ({ wasted }) => formatCount(wasted) },
  { header: "Last report", numeric: true, cell: ({ lastReportAt }) => <Ago value={lastReportAt} /> },
];

export function TableList(): ReactNode {
  const [filters] = useFilters({ search: "" });
  const params = { ...useScope(), ...filters };
  const list = useApiList<Page<TableSummary>>("/routing/tables", params);
  return (
    <Card>
      <FilterBar>
        <SearchBox param="search" label="Search tables" />
      </FilterBar>
      <ListTable
        list={list}
        label="Tables"
        columns={COLUMNS}
        rowKey={({ cluster, table }) => tablePath(cluster, table)}
        rowHref={({ cluster, table }) => tablePath(cluster, table)}
        empty={
          filters.search ? (
            <EmptyState title="No table matches this search" />
          ) : (
            <EmptyState title="No Pinot tables yet" records={EXAMPLE_RECORDS}>
              Run <code>shufflewatch collect pinot</code> for snapshots and probes, and{" "}
              <code>shufflewatch collect logs</code> on each broker for its queries.
            </EmptyState>
          )
        }
      />
    </Card>
  );
}
