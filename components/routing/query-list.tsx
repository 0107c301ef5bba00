"use client";

import { X } from "lucide-react";
import type { ReactNode } from "react";
import {
  Badge,
  Button,
  Card,
  CellNote,
  type Column,
  EmptyState,
  FilterBar,
  FilterSelect,
  formatCount,
  formatRatio,
  ListTable,
  optionsOf,
  SearchBox,
  Time,
  useApiList,
  useFilters,
  useScope,
} from "@/components/ui";
import type { Page } from "@/lib/http/list-query";
import type { QuerySummary } from "@/lib/routing/store/read/query-list";
import { queryPath } from "@/lib/shared/paths";
import { EXAMPLE_RECORDS } from "./examples";
import { FINDINGS, REASONS, VERDICTS } from "./looks";

const VERDICT_OPTIONS = optionsOf("Any verdict", VERDICTS);

export function SqlExcerpt({ sql }: { sql: string }): ReactNode {
  return <code className="line-clamp-2 max-w-xl text-xs font-normal wrap-anywhere">{sql}</code>;
}

const COLUMNS: Column<QuerySummary>[] = [
  {
    header: "Query",
    cell: ({ sql, broker, time }) => (
      <>
        <SqlExcerpt sql={sql} />
        <CellNote>
          <Time value={time} />, {broker}
        </CellNote>
      </>
    ),
  },
  {
    header: "Verdict",
    cell: ({ verdict, reason, findings }) => (
      <>
        <Badge look={VERDICTS[verdict]} />
        {reason && <CellNote>{REASONS[reason]}</CellNote>}
        {findings.map(({ code }) => (
          <CellNote key={code}>{FINDINGS[code].label}</CellNote>
        ))}
      </>
    ),
  },
  { header: "Needed", numeric: true, cell: ({ expected }) => formatCount(expected) },
  { header: "Queried", numeric: true, cell: ({ observed }) => formatCount(observed) },
  { header: "Inflation", numeric: true, cell: ({ inflation }) => formatRatio(inflation) },
];

/** All queries in scope, or those of one table. */
export function QueryList({ of }: { of?: { cluster: string; table: string } }): ReactNode {
  const [filters, setFilters] = useFilters({ search: "", verdict: "", table: "", shape: "" });
  const params = { ...useScope(), ...filters, ...of, order: "newest" };
  const list = useApiList<Page<QuerySummary>>("/routing/queries", params);
  const isFiltered = of !== undefined || Object.values(filters).some(Boolean);
  return (
    <Card>
      <FilterBar>
        <SearchBox param="search" label="Search SQL, broker or request id" />
        <FilterSelect param="verdict" label="Verdict" options={VERDICT_OPTIONS} />
        {filters.table && (
          <Button icon={X} onClick={() => setFilters({ table: null })}>
            Only {filters.table}
          </Button>
        )}
        {filters.shape && (
          <Button icon={X} onClick={() => setFilters({ shape: null })}>
            Only one shape
          </Button>
        )}
      </FilterBar>
      <ListTable
        list={list}
        label="Queries"
        columns={COLUMNS}
        rowKey={queryPath}
        rowHref={queryPath}
        empty={
          isFiltered ? (
            <EmptyState title="No query matches in this time range" />
          ) : (
            <EmptyState title="No queries in this time range" records={EXAMPLE_RECORDS} />
          )
        }
      />
    </Card>
  );
}
