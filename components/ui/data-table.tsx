"use client";

import clsx from "clsx";
import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import type { KeyboardEvent, MouseEvent, ReactNode } from "react";
import { AppLink } from "./app-link";

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** Right-aligned, in figures of equal width. */
  numeric?: boolean;
  /** Needs no visible header, as with buttons or a checkbox. */
  unlabelled?: boolean;
  hideOnPhone?: boolean;
  /** The value that `sort.onChange` gets when this header is pressed. */
  sort?: string;
}

export interface DataTableProps<Row> {
  /** Names the table for screen readers and tests. */
  label: string;
  /** The first column names the row: it carries the link, and heads the row's card on a phone. */
  columns: Column<Row>[];
  rows: Row[];
  rowKey: (row: Row, index: number) => string | number;
  rowHref?: (row: Row) => string | undefined;
  /** Goes before the first column, outside its link: a checkbox, say. */
  rowLead?: (row: Row) => ReactNode;
  /** The server sorts; this only shows and changes the choice. */
  sort?: { value: string; ascending?: boolean; onChange: (value: string) => void };
}

const ROW_STEPS: Record<string, "nextElementSibling" | "previousElementSibling" | undefined> = {
  ArrowDown: "nextElementSibling",
  j: "nextElementSibling",
  ArrowUp: "previousElementSibling",
  k: "previousElementSibling",
};

function rowLink(row: Element | null): HTMLElement | null | undefined {
  return row?.querySelector<HTMLElement>("[data-row-link]");
}

function moveBetweenRows(event: KeyboardEvent<HTMLElement>): void {
  const step = ROW_STEPS[event.key];
  if (!step || (event.target as Element).closest("dialog, select, textarea, input:not([type=checkbox])")) return;
  event.preventDefault();
  rowLink(event.currentTarget[step])?.focus();
}

function followRowLink(event: MouseEvent<HTMLElement>): void {
  const isOnControl = (event.target as Element).closest("a, button, input, label, summary, dialog");
  const isSelectingText = window.getSelection()?.isCollapsed === false;
  if (!isOnControl && !isSelectingText) rowLink(event.currentTarget)?.click();
}

function HeaderCell<Row>({ column, sort }: { column: Column<Row>; sort: DataTableProps<Row>["sort"] }): ReactNode {
  const look = clsx("px-3 py-2 font-medium whitespace-nowrap first:pl-4 last:pr-4", column.numeric && "text-right");
  const sortValue = column.sort;
  if (!sort || !sortValue) {
    return (
      <th scope="col" className={clsx(look, "max-md:hidden")}>
        <span className={clsx(column.unlabelled && "sr-only")}>{column.header}</span>
      </th>
    );
  }
  const direction = sort.ascending ? "ascending" : "descending";
  const isSorted = sort.value === sortValue;
  const Arrow = isSorted ? { ascending: ArrowUp, descending: ArrowDown }[direction] : ChevronsUpDown;
  return (
    <th scope="col" aria-sort={isSorted ? direction : undefined} className={clsx(look, "max-md:pl-4")}>
      <button
        type="button"
        onClick={() => sort.onChange(sortValue)}
        className={clsx("inline-flex items-center gap-1 hover:text-ink", isSorted && "text-ink")}
      >
        {column.header}
        <Arrow aria-hidden className="size-3" />
      </button>
    </th>
  );
}

function BodyCell<Row>({ column, row }: { column: Column<Row>; row: Row }): ReactNode {
  return (
    <td
      data-label={column.unlabelled ? undefined : column.header}
      className={clsx(
        "min-w-0 md:px-3 md:py-2.5 md:last:pr-4",
        "before:text-xs before:text-muted before:content-[attr(data-label)] max-md:before:block md:before:hidden",
        column.numeric && "tabular-nums md:text-right md:whitespace-nowrap",
        column.unlabelled && "col-span-2",
        column.hideOnPhone && "max-md:hidden",
      )}
    >
      {column.cell(row)}
    </td>
  );
}

/** A table that runs to the edges of its Card. On a phone each row stacks; arrows, j and k move between linked rows. */
export function DataTable<Row>(props: DataTableProps<Row>): ReactNode {
  const { label, columns, rows, rowKey, rowHref, rowLead, sort } = props;
  const [first, ...others] = columns;
  return (
    <div tabIndex={0} className="data-table relative -mx-4 overflow-x-auto -outline-offset-2">
      <table aria-label={label} className="w-full text-left max-md:block">
        <thead className="bg-subtle/60 text-xs text-muted max-md:block md:border-t">
          <tr className="flex-wrap max-md:flex">
            {columns.map((column) => (
              <HeaderCell key={column.header} column={column} sort={sort} />
            ))}
          </tr>
        </thead>
        <tbody className="max-md:block">
          {rows.map((row, index) => {
            const href = rowHref?.(row);
            return (
              <tr
                key={rowKey(row, index)}
                onClick={href ? followRowLink : undefined}
                onKeyDown={href ? moveBetweenRows : undefined}
                className={clsx(
                  "grid-cols-2 gap-x-4 gap-y-2 border-t last:border-b max-md:grid max-md:px-4 max-md:py-3",
                  href && "cursor-pointer focus-within:bg-subtle/60 hover:bg-subtle/60",
                )}
              >
                <td className="col-span-2 min-w-0 md:py-2.5 md:pr-3 md:pl-4">
                  <div className="flex items-start gap-3">
                    {rowLead?.(row)}
                    {href ? (
                      <AppLink href={href} data-row-link className="min-w-0 font-medium hover:text-accent">
                        {first.cell(row)}
                      </AppLink>
                    ) : (
                      <div className="min-w-0">{first.cell(row)}</div>
                    )}
                  </div>
                </td>
                {others.map((column) => (
                  <BodyCell key={column.header} column={column} row={row} />
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

/** A quieter second line in a cell. */
export function CellNote({ children }: { children: ReactNode }): ReactNode {
  return <span className="mt-0.5 block text-xs font-normal wrap-anywhere text-muted">{children}</span>;
}
