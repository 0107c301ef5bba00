"use client";

import type { ReactNode } from "react";
import {
  Card,
  CellNote,
  type Column,
  EmptyState,
  formatCount,
  formatRatio,
  ListTable,
  useApiList,
  useScope,
  withParams,
} from "@/components/ui";
import type { Page } from "@/lib/http/list-query";
import type { ShapeSummary } from "@/lib/routing/store/read/shapes";
import { FINDINGS } from "./looks";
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
  { header: "Wasted segments", numeric: true, cell: ({ wasted }) => formatCount(wasted) },
  { header: "Queries", numeric: true, cell: ({ queries }) => formatCount(queries) },
  {
    header: "Segments a query",
    numeric: true,
    cell: ({ observed, queries }) => formatCount(Math.round(observed / queries)),
  },
  { header: "Inflation", numeric: true, cell: ({ inflation }) => formatRatio(inflation) },
];

export function ShapeList({ path }: { path: string }): ReactNode {
  const { from, to } = useScope();
  const list = useApiList<Page<ShapeSummary>>(`${path}/shapes`, { from, to });
  return (
    <Card title="Queries by shape" description="Ranked by segments queried in vain, over the whole hours of this range">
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
