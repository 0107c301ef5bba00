"use client";

import type { ReactNode } from "react";
import {
  Badge,
  type Column,
  EmptyState,
  formatBytes,
  formatDifference,
  ListTable,
  NO_VALUE,
  StatusBadge,
  Time,
  useApiList,
  withParams,
} from "@/components/ui";
import type { Page } from "@/lib/http/list-query";
import type { TotalText } from "@/lib/shuffle/rules/total";
import type { ReadView, RecordView } from "@/lib/shuffle/views/records";
import { KIND_LOOKS, VERDICT_LOOKS } from "./looks";
import { Names } from "./names";

export function TotalCell({ total }: { total: TotalText | null }): ReactNode {
  if (!total) return NO_VALUE;
  return (
    <span className="whitespace-nowrap">
      {formatBytes(total.bytes)}
      <span className="block text-xs text-muted">checksum {total.crc32}</span>
    </span>
  );
}

function differenceOf({ verdict, written, read }: ReadView): string {
  if (!written || !read || verdict === "pending") return NO_VALUE;
  if (written.bytes !== read.bytes) return `${formatDifference(written.bytes, read.bytes)}\u00a0B`;
  return written.crc32 === read.crc32 ? "None" : "Checksum";
}

function ReadVerdict({ verdict, explanation, upstream }: ReadView): ReactNode {
  const wePass = verdict === "match" || verdict === "pending" || verdict === "unchecked";
  const differs = upstream && verdict !== "waiting" && upstream.ok !== wePass;
  return (
    <span title={explanation} className="inline-flex flex-wrap gap-1">
      <Badge look={VERDICT_LOOKS[verdict]} />
      {differs && <StatusBadge tone="warning">Celeborn {upstream.ok ? "passed" : "failed"} it</StatusBadge>}
    </span>
  );
}

/** Celeborn judges a partition as a whole, so its verdict on a range can differ from what that range holds. */
function ReadFinding({ isDamaged, isBlamed }: ReadView): ReactNode {
  if (isBlamed) return <Badge look={KIND_LOOKS.blamed} />;
  return isDamaged ? <Badge look={KIND_LOOKS.damaged} /> : NO_VALUE;
}

const READ_COLUMNS: Column<ReadView>[] = [
  { header: "Read", cell: (row) => `Partition ${row.partitionId}${row.span ? `, ${row.span}` : ""}` },
  { header: "By Celeborn's rules", cell: (row) => <ReadVerdict {...row} /> },
  { header: "Finding", cell: (row) => <ReadFinding {...row} /> },
  { header: "Written", numeric: true, cell: (row) => <TotalCell total={row.written} /> },
  { header: "Read so far", numeric: true, cell: (row) => <TotalCell total={row.read ?? row.reported} /> },
  { header: "Difference", numeric: true, cell: differenceOf },
  {
    header: "Reader",
    hideOnPhone: true,
    cell: (row) => <Names text={[row.task, row.host].filter(Boolean).join(" on ")} />,
  },
];

export function ReadTable({ path, partitionId }: { path: string; partitionId?: number }): ReactNode {
  const list = useApiList<Page<ReadView>>(`${path}/reads`, { partitionId, limit: 20 });
  return (
    <ListTable
      label={partitionId === undefined ? "Reads" : "Reads of this partition"}
      list={list}
      columns={READ_COLUMNS}
      rowKey={(_, index) => index}
      rowHref={(row) => (partitionId === undefined ? withParams(path, { partition: row.partitionId }) : undefined)}
      empty={
        <EmptyState title="No reader has reported">
          A reader reports only when it reaches the end of its data.
        </EmptyState>
      }
    />
  );
}

const RECORD_COLUMNS: Column<RecordView>[] = [
  { header: "Record", cell: (row) => row.subject },
  { header: "Seq", numeric: true, cell: (row) => row.seq ?? NO_VALUE },
  {
    header: "Result",
    cell: ({ verdict, result }) => (
      <>
        {verdict && <Badge look={VERDICT_LOOKS[verdict]} />} <span className="text-muted">{result}</span>
      </>
    ),
  },
  { header: "Time", hideOnPhone: true, cell: (row) => <Time value={row.time} /> },
];

export function RecordTable({ path, source }: { path: string; source: "reports" | "logs" }): ReactNode {
  const list = useApiList<Page<RecordView>>(`${path}/records`, { source });
  const what = source === "logs" ? "Log lines" : "Records";
  return (
    <ListTable
      label={what}
      list={list}
      columns={RECORD_COLUMNS}
      rowKey={(_, index) => index}
      empty={<EmptyState title={`No ${what.toLowerCase()}`} />}
    />
  );
}
