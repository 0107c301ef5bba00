"use client";

import { useState, type ReactNode } from "react";
import {
  Card,
  Checkbox,
  EmptyState,
  FilterBar,
  FilterSelect,
  formatCount,
  ListTable,
  plural,
  SearchBox,
  useApiList,
  useFilters,
  useMe,
  useScope,
  type Option,
} from "@/components/ui";
import { AREA_NAMES, SEVERITY_LOOKS, STATE_LOOKS } from "./badges";
import { INCIDENT_COLUMNS, incidentHref } from "./columns";
import { IncidentActions } from "./incident-actions";
import type { Incident, IncidentPage } from "./types";

const ANY_STATE = "any";
const AREAS = Object.entries(AREA_NAMES).map(([value, label]) => ({ value, label }));
const SEVERITIES = Object.entries(SEVERITY_LOOKS).map(([value, { label }]) => ({ value, label }));
const SORTS = [
  { value: "worst", label: "Worst first" },
  { value: "newest", label: "Newest first" },
];

function stateOptions(counts: IncidentPage["counts"] | undefined): Option[] {
  const states = Object.entries(STATE_LOOKS).map(([value, { label }]) => ({
    value,
    label: counts ? `${label} (${formatCount(counts[value as Incident["state"]])})` : label,
  }));
  return [{ value: "active", label: "Not resolved" }, ...states, { value: ANY_STATE, label: "Any state" }];
}

export function IncidentList(): ReactNode {
  const { cluster } = useScope();
  const { canRespond } = useMe();
  const [filters] = useFilters({ q: "", state: "active", severity: "", area: "", sort: "worst" });
  const state = filters.state === ANY_STATE ? undefined : filters.state;
  const list = useApiList<IncidentPage>("/incidents", { cluster, ...filters, state });
  const [tickedIds, setTickedIds] = useState<string[]>([]);

  const page = list.query.data;
  const shown = page?.items ?? [];
  // Actions reach only what is on screen, never a row that a filter has since hidden.
  const selected = shown.filter(({ id }) => tickedIds.includes(id));
  const isSearch = Boolean(filters.q || filters.severity || filters.area) || filters.state !== "active";

  const checkboxFor = ({ id, title }: Incident): ReactNode => (
    <Checkbox
      label={<span className="sr-only">Select: {title}</span>}
      checked={tickedIds.includes(id)}
      onChange={({ target }) =>
        setTickedIds(target.checked ? [...tickedIds, id] : tickedIds.filter((other) => other !== id))
      }
    />
  );

  return (
    <Card>
      <FilterBar>
        <SearchBox label="Search incidents" />
        <FilterSelect param="state" label="State" options={stateOptions(page?.counts)} />
        <FilterSelect
          param="severity"
          label="Severity"
          options={[{ value: "", label: "Any severity" }, ...SEVERITIES]}
        />
        <FilterSelect param="area" label="Area" options={[{ value: "", label: "Any area" }, ...AREAS]} />
        <FilterSelect param="sort" label="Order" options={SORTS} />
      </FilterBar>
      {page && shown.length > 0 && (
        <div role="group" aria-label="Selection" className="flex min-h-9 flex-wrap items-center gap-2">
          {canRespond && (
            <Checkbox
              label="Select all shown"
              checked={selected.length === shown.length}
              onChange={({ target }) => setTickedIds(target.checked ? shown.map(({ id }) => id) : [])}
            />
          )}
          <span className="mr-auto text-muted">
            {selected.length > 0 && `${selected.length} of `}
            {plural(page.total, "incident")}
          </span>
          {selected.length > 0 && <IncidentActions incidents={selected} onDone={() => setTickedIds([])} />}
        </div>
      )}
      <ListTable
        list={list}
        label="Incidents"
        columns={INCIDENT_COLUMNS}
        rowKey={({ id }) => id}
        rowHref={incidentHref}
        rowLead={canRespond ? checkboxFor : undefined}
        empty={
          isSearch ? (
            <EmptyState title="No incident matches these filters" />
          ) : (
            <EmptyState title="No unresolved incidents">
              One opens when reports show a fault, or when a collector goes silent.
            </EmptyState>
          )
        }
      />
    </Card>
  );
}
