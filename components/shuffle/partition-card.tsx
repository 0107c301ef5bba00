"use client";

import { X } from "lucide-react";
import type { ReactNode } from "react";
import {
  Badge,
  Button,
  Card,
  type Column,
  EmptyState,
  formatBytes,
  ListTable,
  type Look,
  StatusBadge,
  useApiList,
  useFilters,
  useScrollToHash,
} from "@/components/ui";
import type { Mark, PartitionView, ShareView } from "@/lib/shuffle/views/partition";
import { PARTITION_LOOKS } from "./partition-map";
import { ReadTable, TotalCell } from "./record-tables";

const MARK_LOOKS: Record<Mark, Look> = {
  named: { label: "Named in a finding", tone: "broken" },
  candidate: { label: "One of several that fit", tone: "warning" },
  in_range: { label: "In a damaged range", tone: "warning" },
};

function ShareState({ mark, isCounted }: ShareView): ReactNode {
  if (!mark && isCounted) return <span className="text-muted">Counted</span>;
  return (
    <span className="inline-flex flex-wrap gap-1">
      {mark && <Badge look={MARK_LOOKS[mark]} />}
      {!isCounted && <StatusBadge tone="unknown">Not counted</StatusBadge>}
    </span>
  );
}

export const PARTITION_ANCHOR = "partition";

type PartitionCardProps = { path: string; partitionId: number; isMap: boolean };

export function PartitionCard({ path, partitionId, isMap }: PartitionCardProps): ReactNode {
  const [{ mapper }, setFilters] = useFilters({ partition: "", mapper: "" });
  const list = useApiList<PartitionView>(`${path}/partitions/${partitionId}`, { first: mapper, limit: 10 });
  useScrollToHash();
  const partition = list.query.data;
  const noun = isMap ? "Subpartition" : "Mapper";
  const columns: Column<ShareView>[] = [
    { header: noun, cell: (row) => `${noun} ${row.id}` },
    { header: "Attempt", numeric: true, cell: (row) => row.attemptId },
    { header: "Wrote", numeric: true, cell: (row) => <TotalCell total={row.written} /> },
    { header: "State", cell: (row) => <ShareState {...row} /> },
  ];
  const marked = partition?.firstMarked ?? null;
  const isMarkedElsewhere = marked !== null && !partition?.items.some(({ id }) => id === marked);
  return (
    <div id={PARTITION_ANCHOR} className="scroll-mt-20">
      <Card
        title={
          <>
            {isMap ? "Map partition" : "Partition"} {partitionId}{" "}
            {partition && <Badge look={PARTITION_LOOKS[partition.state]} />}
          </>
        }
        description={
          partition && `Written: ${formatBytes(partition.written.bytes)}, checksum ${partition.written.crc32}`
        }
        actions={
          <>
            {isMarkedElsewhere && (
              <Button small onClick={() => setFilters({ mapper: String(marked) })}>
                Go to {noun.toLowerCase()} {marked}
              </Button>
            )}
            {mapper && (
              <Button small onClick={() => setFilters({ mapper: null })}>
                Back to the first
              </Button>
            )}
            <Button small icon={X} onClick={() => setFilters({ partition: null, mapper: null })}>
              Close
            </Button>
          </>
        }
      >
        <ReadTable path={path} partitionId={partitionId} />
        <ListTable
          label={`${noun}s of this partition`}
          list={list}
          columns={columns}
          rowKey={(_, index) => index}
          empty={<EmptyState title="No mapper's report is held for this partition" />}
        />
      </Card>
    </div>
  );
}
