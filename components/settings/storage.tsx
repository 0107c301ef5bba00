"use client";

import type { ReactNode } from "react";
import {
  Card,
  DataTable,
  formatCount,
  formatSize,
  Loaded,
  plural,
  Stat,
  StatRow,
  useApi,
  type Column,
} from "@/components/ui";
import type { ReplyOf } from "@/lib/http/endpoint";
import type { getStorage } from "@/lib/storage/api";

type Usage = ReplyOf<typeof getStorage>;

const COLUMNS: Column<Usage["tables"][number]>[] = [
  { header: "Table", cell: ({ name }) => <code>{name}</code> },
  { header: "Rows, estimated", numeric: true, cell: ({ rows }) => formatCount(rows) },
  { header: "Size with indexes", numeric: true, cell: ({ bytes }) => formatSize(bytes) },
];

export function Storage(): ReactNode {
  const query = useApi<Usage>("/storage");
  return (
    <Loaded query={query}>
      {({ bytes, keepDays, tables }) => (
        <>
          <StatRow>
            <Stat label="Stored" value={formatSize(bytes)} hint={plural(tables.length, "table")} />
            <Stat
              label="Bulky evidence is kept"
              value={plural(keepDays.bulk, "day")}
              hint="SHUFFLEWATCH_KEEP_BULK_DAYS"
            />
            <Stat
              label="Records are kept"
              value={plural(keepDays.records, "day")}
              hint="SHUFFLEWATCH_KEEP_RECORDS_DAYS"
            />
            <Stat label="Charts are kept" value={plural(keepDays.charts, "day")} hint="SHUFFLEWATCH_KEEP_CHARTS_DAYS" />
          </StatRow>
          <Card
            title="What is stored"
            description="Periods count from a report's arrival. Whatever backs an incident stays."
          >
            <DataTable label="What is stored" columns={COLUMNS} rows={tables} rowKey={({ name }) => name} />
          </Card>
        </>
      )}
    </Loaded>
  );
}
