"use client";

import type { ReactNode } from "react";
import {
  Ago,
  AppLink,
  Button,
  Card,
  CellNote,
  type Column,
  EmptyState,
  ErrorNotice,
  FilterBar,
  FilterSelect,
  formatCount,
  formatDuration,
  ListTable,
  plural,
  SearchBox,
  StatusBadge,
  Tag,
  useApiList,
  useApiMutation,
  useFilters,
  useMe,
  useScope,
} from "@/components/ui";
import type { ReplyOf } from "@/lib/http/endpoint";
import { encodePath } from "@/lib/shared/paths";
import type { getSources } from "@/lib/sources/api";
import { KINDS, STATES } from "./looks";

type Sources = ReplyOf<typeof getSources>;
type Source = Sources["items"][number];

const PROBLEMS_SHOWN = 2;

const COLUMNS: Column<Source>[] = [
  {
    header: "Collector",
    cell: ({ name, kind, version, detail }) => (
      <div className="md:max-w-sm">
        <span className="font-medium wrap-anywhere">{name}</span>
        <CellNote>
          {[KINDS[kind], version && `version ${version}`, detail && !name.includes(detail) && detail]
            .filter(Boolean)
            .join(" · ")}
        </CellNote>
      </div>
    ),
  },
  { header: "State", cell: ({ state }) => <StatusBadge tone={STATES[state].tone}>{STATES[state].label}</StatusBadge> },
  { header: "Cluster", cell: ({ cluster }) => <Tag>{cluster}</Tag> },
  {
    header: "Last heard",
    cell: ({ lastHeardAt, intervalSeconds, state }) => (
      <div className="md:min-w-26">
        <Ago value={lastHeardAt} />
        {state !== "finished" && <CellNote>due every {formatDuration(intervalSeconds * 1000)}</CellNote>}
      </div>
    ),
  },
  { header: "Rejected", numeric: true, cell: ({ rejected }) => formatCount(rejected) },
  { header: "Problems", unlabelled: true, cell: (source) => <Problems source={source} /> },
];

export function CollectorList(): ReactNode {
  const { cluster } = useScope();
  const [filters] = useFilters({ search: "", state: "", kind: "" });
  const list = useApiList<Sources>("/sources", { cluster, ...filters });
  const counts = list.query.data?.counts;
  const states = Object.entries(STATES).map(([value, { label }]) => ({
    value,
    label: counts ? `${label} (${formatCount(counts[value as Source["state"]])})` : label,
  }));
  const kinds = Object.entries(KINDS).map(([value, label]) => ({ value, label }));
  const empty = Object.values(filters).some(Boolean) ? (
    <EmptyState title="No collector matches these filters" />
  ) : (
    <EmptyState title="No collector has reported yet">
      Set one up below. It appears here as soon as it starts.
    </EmptyState>
  );
  return (
    <Card title="Collectors" description="Those that need a person come first.">
      <FilterBar>
        <SearchBox param="search" label="Search sources" />
        <FilterSelect param="state" label="State" options={[{ value: "", label: "Any state" }, ...states]} />
        <FilterSelect param="kind" label="Kind" options={[{ value: "", label: "Any kind" }, ...kinds]} />
      </FilterBar>
      <ListTable list={list} label="Collectors" columns={COLUMNS} rowKey={({ id }) => id} empty={empty} />
    </Card>
  );
}

function Problems({ source }: { source: Source }): ReactNode {
  const lost = source.dropped > 0 ? [`It had to drop ${plural(source.dropped, "record")}.`] : [];
  const lines = [...lost, ...source.problems].map((problem, index) => <p key={index}>{problem}</p>);
  return (
    <div className="space-y-1.5 text-xs wrap-anywhere md:max-w-md">
      {source.state === "silent" && <Silence source={source} />}
      {lines.slice(0, PROBLEMS_SHOWN)}
      {lines.length > PROBLEMS_SHOWN && (
        <details className="space-y-1.5">
          <summary className="text-muted">{lines.length - PROBLEMS_SHOWN} more</summary>
          {lines.slice(PROBLEMS_SHOWN)}
        </details>
      )}
    </div>
  );
}

function Silence({ source }: { source: Source }): ReactNode {
  const { canRespond } = useMe();
  const forget = useApiMutation(() => ({ method: "DELETE", path: encodePath`/sources/${source.id}` }));
  return (
    <>
      <div className="flex items-center justify-between gap-3">
        <p>
          It stopped without signing off, so what it watched is unchecked.{" "}
          <AppLink href="/runbook/sources#COLLECTOR_SILENT" className="link">
            What to do
          </AppLink>
        </p>
        {canRespond && (
          <Button small busy={forget.isPending} aria-label={`Retire ${source.name}`} onClick={() => forget.mutate()}>
            Retire
          </Button>
        )}
      </div>
      <ErrorNotice error={forget.error} />
    </>
  );
}
