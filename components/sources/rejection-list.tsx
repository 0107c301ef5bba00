"use client";

import type { ReactNode } from "react";
import {
  Ago,
  Card,
  CellNote,
  formatCount,
  ListTable,
  useApiList,
  useFilters,
  useScope,
  type Column,
} from "@/components/ui";
import type { ReplyOf } from "@/lib/http/endpoint";
import type { getRejections } from "@/lib/sources/api";

type Rejections = ReplyOf<typeof getRejections>;

const COLUMNS: Column<Rejections["items"][number]>[] = [
  {
    header: "Reason",
    cell: ({ pointer, detail, source }) => (
      <div className="wrap-anywhere">
        {pointer === "#" ? "The record" : <code>{pointer.slice(2)}</code>}: {detail}
        <CellNote>from {source}</CellNote>
      </div>
    ),
  },
  { header: "Records", numeric: true, cell: ({ count }) => formatCount(count) },
  { header: "First", hideOnPhone: true, cell: ({ firstAt }) => <Ago value={firstAt} /> },
  { header: "Latest", cell: ({ lastAt }) => <Ago value={lastAt} /> },
];

export function RejectionList(): ReactNode {
  const { cluster } = useScope();
  const [{ search }] = useFilters({ search: "" });
  const list = useApiList<Rejections>("/sources/rejections", { cluster, search, limit: 10 });
  const empty = (
    <p className="text-muted">{search ? "None from a source of that name." : "No record has been rejected."}</p>
  );
  return (
    <Card title="Rejected records" description="These were not stored. The rest of each request was.">
      <ListTable list={list} label="Rejected records" columns={COLUMNS} rowKey={({ id }) => id} empty={empty} />
    </Card>
  );
}
