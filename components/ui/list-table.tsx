"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { DataTable, type DataTableProps } from "./data-table";
import { Loaded } from "./states";
import type { ApiList, ListPage } from "./use-api";

export function Pager({ list }: { list: ApiList<ListPage> }): ReactNode {
  const { pageNumber, toPrevious, toNext } = list;
  if (!toPrevious && !toNext) return null;
  return (
    <div className="flex items-center justify-end gap-2">
      <span className="mr-auto text-xs text-muted">Page {pageNumber}</span>
      <Button small icon={ChevronLeft} disabled={!toPrevious} onClick={toPrevious}>
        Previous
      </Button>
      <Button small icon={ChevronRight} disabled={!toNext} onClick={toNext}>
        Next
      </Button>
    </div>
  );
}

interface ListTableProps<Page extends ListPage> extends Omit<DataTableProps<Page["items"][number]>, "rows"> {
  list: ApiList<Page>;
  empty: ReactNode;
}

/** A cursor list as a table, with its loading, failed, stale and empty states and its pager. */
export function ListTable<Page extends ListPage>({ list, empty, ...table }: ListTableProps<Page>): ReactNode {
  return (
    <>
      <Loaded query={list.query}>
        {({ items }) => (items.length > 0 ? <DataTable rows={items} {...table} /> : empty)}
      </Loaded>
      <Pager list={list} />
    </>
  );
}
