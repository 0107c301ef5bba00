"use client";

import type { ReactNode } from "react";
import { FailureCards } from "@/components/shuffle/failure-cards";
import { PartitionCard } from "@/components/shuffle/partition-card";
import { PartitionMapCard } from "@/components/shuffle/partition-map";
import { ReadTable, RecordTable } from "@/components/shuffle/record-tables";
import { ShuffleFacts, ShuffleNotices } from "@/components/shuffle/shuffle-summary";
import { ShuffleStatus } from "@/components/shuffle/shuffle-table";
import { EvidenceButtons, Story } from "@/components/shuffle/story";
import { Card, Loaded, PageHeader, Tabs, useApi, useFilters, useRouteParams } from "@/components/ui";
import { applicationPath, encodePath } from "@/lib/shared/paths";
import type { ShuffleDetail } from "@/lib/shuffle/store/read/shuffles";

function Shuffle({ shuffle, path }: { shuffle: ShuffleDetail; path: string }): ReactNode {
  const { cluster, appId, shuffleId, application } = shuffle;
  const [{ partition }] = useFilters({ partition: "" });
  const partitionId = /^-?\d+$/.test(partition) ? Number(partition) : null;
  const tabs = [
    { value: "reads", label: "Reads", content: <ReadTable path={path} /> },
    { value: "records", label: "Records in order", content: <RecordTable path={path} source="reports" /> },
    ...(shuffle.logLines > 0
      ? [{ value: "logs", label: "Log lines", content: <RecordTable path={path} source="logs" /> }]
      : []),
  ];
  return (
    <>
      <PageHeader
        title={`Shuffle ${shuffleId}`}
        badge={<ShuffleStatus {...shuffle} />}
        back={{ href: applicationPath(shuffle), label: application.appName ?? appId }}
        actions={!shuffle.isEvidenceRemoved && <EvidenceButtons application={application} shuffleId={shuffleId} />}
      />
      {shuffle.failures > 0 && <Story story={application.story} />}
      <ShuffleNotices shuffle={shuffle} />
      {shuffle.failures > 0 && <FailureCards params={{ cluster, appId, shuffleId }} />}
      <PartitionMapCard path={path} selected={partitionId} />
      {partitionId !== null && (
        <PartitionCard path={path} partitionId={partitionId} isMap={shuffle.partitionType === "MAP"} />
      )}
      <ShuffleFacts shuffle={shuffle} />
      <Card>
        <Tabs label="Evidence" tabs={tabs} />
      </Card>
    </>
  );
}

export default function ShufflePage(): ReactNode {
  const { cluster, appId, shuffleId } = useRouteParams<"cluster" | "appId" | "shuffleId">();
  const path = encodePath`/shuffles/${cluster}/${appId}/${shuffleId}`;
  const query = useApi<ShuffleDetail>(path, { findings: 0 });
  return <Loaded query={query}>{(shuffle) => <Shuffle shuffle={shuffle} path={path} />}</Loaded>;
}
