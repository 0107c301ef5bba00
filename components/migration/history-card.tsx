import type { ReactNode } from "react";
import { Card, CellNote, type Column, DataTable, StatusBadge, Time } from "@/components/ui";
import type { HistoryEntry } from "@/lib/migration/store/read/detail";
import { LEVEL_TONES, MigrationStatus } from "./looks";

const COLUMNS: Column<HistoryEntry>[] = [
  { header: "When", cell: ({ time }) => <Time value={time} /> },
  {
    header: "Status",
    cell: ({ status, level = "warning" }) =>
      status ? (
        <MigrationStatus status={status} />
      ) : (
        <StatusBadge tone={LEVEL_TONES[level]}>Between batches</StatusBadge>
      ),
  },
  {
    header: "What happened",
    cell: ({ text, detail }) => (
      <>
        {text}
        {detail && <CellNote>{detail}</CellNote>}
      </>
    ),
  },
];

export function HistoryCard({ history }: { history: HistoryEntry[] }): ReactNode {
  return (
    <Card title="History" description="The latest changes, newest first">
      <DataTable label="History" columns={COLUMNS} rows={history} rowKey={(_, index) => index} />
    </Card>
  );
}
