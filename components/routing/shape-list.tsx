"use client";

import type { ReactNode } from "react";
import {
  AppLink,
  Card,
  CellNote,
  type Column,
  EmptyState,
  FindingCard,
  formatCount,
  formatRatio,
  ListTable,
  plural,
  useApi,
  useApiList,
  useScope,
  withParams,
} from "@/components/ui";
import type { Page } from "@/lib/http/list-query";
import type { ShapeSummary } from "@/lib/routing/store/read/shapes";
import { costlyFilters, FAULTS, FINDINGS } from "./looks";
import { SqlExcerpt } from "./query-list";

const COLUMNS: Column<ShapeSummary>[] = [
  {
    header: "Shape",
    cell: ({ shape, codes }) => (
      <>
        <SqlExcerpt sql={shape} />
        {codes.length > 0 && <CellNote>{codes.map((code) => FINDINGS[code].label).join(", ")}</CellNote>}
      </>
    ),
  },
  { header: "Extra segments", numeric: true, cell: ({ wasted }) => formatCount(wasted) },
  { header: "Queries", numeric: true, cell: ({ queries }) => formatCount(queries) },
  {
    header: "Segments a query",
    numeric: true,
    cell: ({ observed, queries }) => formatCount(Math.round(observed / queries)),
  },
  { header: "Inflation", numeric: true, cell: ({ inflation }) => formatRatio(inflation) },
];

const SHAPES_SEARCHED = 20;

/** The costliest shape whose own SQL is at fault, which no broker's state would show. */
export function CostliestFilter({ path }: { path: string }): ReactNode {
  const { from, to } = useScope();
  const shapes = useApi<Page<ShapeSummary>>(`${path}/shapes`, { from, to, limit: SHAPES_SEARCHED }).data?.items;
  const worst = shapes?.find(({ codes, wasted }) => wasted > 0 && costlyFilters(codes).length > 0);
  if (!worst) return null;
  const [code] = costlyFilters(worst.codes);
  return (
    <FindingCard
      tone={FINDINGS[code].tone}
      title={`${FINDINGS[code].label}: ${plural(worst.wasted, "extra segment")} for one shape of query, over the whole hours of this range.`}
      where={FAULTS.query}
      advice={
        <>
          Open <AppLink href={withParams(path, { tab: "queries", shape: worst.id })}>one of these queries</AppLink> for
          what to change. The Shapes tab ranks the others.
        </>
      }
      runbook={{ area: "routing", code }}
    >
      <SqlExcerpt sql={worst.shape} />
    </FindingCard>
  );
}

export function ShapeList({ path }: { path: string }): ReactNode {
  const { from, to } = useScope();
  const list = useApiList<Page<ShapeSummary>>(`${path}/shapes`, { from, to });
  return (
    <Card title="Queries by shape" description="Ranked by extra segments queried, over the whole hours of this range">
      <ListTable
        list={list}
        label="Query shapes"
        columns={COLUMNS}
        rowKey={({ id }) => id}
        rowHref={({ id }) => withParams(path, { tab: "queries", shape: id })}
        empty={<EmptyState title="No queries in this time range" />}
      />
    </Card>
  );
}
