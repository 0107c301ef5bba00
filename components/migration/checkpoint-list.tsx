"use client";

import { Download, OctagonAlert } from "lucide-react";
import type { ReactNode } from "react";
import {
  buttonClass,
  Card,
  CellNote,
  type Column,
  EmptyState,
  FilterBar,
  FilterSelect,
  formatCount,
  ListTable,
  plural,
  SearchBox,
  Tag,
  useApiList,
  useFilters,
  useScope,
  withParams,
} from "@/components/ui";
import type { MigrationItem, MigrationList } from "@/lib/migration/store/read/list";
import { BLOCKER_LABELS, STATUS_LABELS } from "@/lib/shared/migration-wording";
import { checkpointPath } from "@/lib/shared/paths";
import { checkpointName, LastScan, MigrationStatus, STATUSES } from "./looks";

function Headline({ headline }: MigrationItem): ReactNode {
  if (!headline) return <span className="text-muted">Nothing</span>;
  if (headline.level !== "failure") return <span className="wrap-anywhere">{headline.title}</span>;
  return (
    <span className="flex gap-1.5 font-medium wrap-anywhere text-broken">
      <OctagonAlert aria-hidden className="mt-0.5 size-4 shrink-0" />
      {headline.title}
    </span>
  );
}

const COLUMNS: Column<MigrationItem>[] = [
  {
    header: "Checkpoint",
    sort: "location",
    cell: (item) => (
      <>
        <span className="wrap-anywhere">{checkpointName(item)}</span>
        <CellNote>{item.location}</CellNote>
      </>
    ),
  },
  { header: "Status", sort: "status", cell: (checkpoint) => <MigrationStatus {...checkpoint} /> },
  { header: "What stands out", cell: (item) => <Headline {...item} /> },
  { header: "Cluster", hideOnPhone: true, cell: ({ cluster }) => <Tag>{cluster}</Tag> },
  { header: "Batch", numeric: true, hideOnPhone: true, cell: ({ facts }) => formatCount(facts?.latestOffsetBatch) },
  { header: "Last scan", sort: "scanned", cell: ({ scannedAt }) => <LastScan at={scannedAt} /> },
];

export function CheckpointList(): ReactNode {
  const { cluster } = useScope();
  const [filters, setFilters] = useFilters({ q: "", status: "", blocker: "", scanned: "", sort: "status" });
  const list = useApiList<MigrationList>("/migrations", { cluster, ...filters });
  const total = list.query.data?.total;
  const statusOptions = STATUSES.map((status) => ({ value: status, label: STATUS_LABELS[status] }));
  const several = filters.status.includes(",") ? [{ value: filters.status, label: "Several statuses" }] : [];
  return (
    <div id="checkpoints" className="scroll-mt-20">
      <Card
        title="Checkpoints"
        description={total === undefined ? undefined : plural(total, "checkpoint")}
        actions={
          <a
            download
            href={withParams("/api/v1/migrations/export", { cluster, ...filters })}
            className={buttonClass({ small: true })}
          >
            <Download aria-hidden className="size-3.5" />
            Export CSV
          </a>
        }
      >
        <FilterBar>
          <SearchBox label="Search by location, query name or id" />
          <FilterSelect
            param="status"
            label="Status"
            options={[{ value: "", label: "Any status" }, ...several, ...statusOptions]}
          />
          <FilterSelect
            param="blocker"
            label="Blocker"
            options={[
              { value: "", label: "Any blocker" },
              ...Object.entries(BLOCKER_LABELS).map(([value, label]) => ({ value, label })),
            ]}
          />
          <FilterSelect
            param="scanned"
            label="Last scan"
            options={[
              { value: "", label: "Scanned at any time" },
              { value: "stale", label: "Not in the last hour" },
            ]}
          />
        </FilterBar>
        <ListTable
          list={list}
          label="Checkpoints"
          columns={COLUMNS}
          rowKey={({ id }) => id}
          rowHref={checkpointPath}
          sort={{ value: filters.sort, ascending: true, onChange: (sort) => setFilters({ sort }) }}
          empty={<EmptyState title="No checkpoint matches">Change the search or the filters.</EmptyState>}
        />
      </Card>
    </div>
  );
}
