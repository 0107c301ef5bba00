import type { ReactNode } from "react";
import { Card, PageHeader, Tabs, useFilters } from "@/components/ui";
import { applicationPath } from "@/lib/shared/paths";
import type { ShuffleDetail } from "@/lib/shuffle/store/read/shuffles";
import { FailureCards } from "./failure-cards";
import { PartitionCard } from "./partition-card";
import { PartitionMapCard } from "./partition-map";
import { ReadTable, RecordTable } from "./record-tables";
import { ShuffleFacts, ShuffleNotices } from "./shuffle-summary";
import { ShuffleStatus } from "./shuffle-table";
import { EvidenceButtons, Story } from "./story";

export function ShuffleOverview({ shuffle, path }: { shuffle: ShuffleDetail; path: string }): ReactNode {
  const { cluster, appId, shuffleId, application } = shuffle;
  const [{ partition }] = useFilters({ partition: "" });
  const partitionId = /^-?\d+$/.test(partition) ? Number(partition) : null;
  const isOnlyLogged = shuffle.mappersReported + shuffle.reads === 0;
  const reportTabs = [
    { value: "reads", label: "Reads", content: <ReadTable path={path} /> },
    { value: "records", label: "Records in order", content: <RecordTable path={path} source="reports" /> },
  ];
  const logTabs =
    shuffle.logLines > 0
      ? [{ value: "logs", label: "Log lines", content: <RecordTable path={path} source="logs" /> }]
      : [];
  const tabs = isOnlyLogged ? [...logTabs, ...reportTabs] : [...reportTabs, ...logTabs];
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
