"use client";

import type { ReactNode } from "react";
import {
  Ago,
  AppLink,
  Badge,
  Card,
  CellNote,
  type Column,
  DataTable,
  FindingCard,
  formatCount,
  Loaded,
  Notice,
  PageHeader,
  StatusBadge,
  Tabs,
  Time,
  useApi,
  withParams,
} from "@/components/ui";
import type { RouteReport } from "@/lib/routing/store/read/diagnosis";
import type { QueryDetail } from "@/lib/routing/store/read/query-detail";
import type { PhysicalTable, TableDetail } from "@/lib/routing/store/read/table-detail";
import { queryPath, tablePath } from "@/lib/shared/paths";
import { BrokerCharts } from "./broker-charts";
import { BrokerStates, Diagnoses } from "./broker-diagnosis";
import { Findings } from "./findings";
import { FAULTS, FINDINGS } from "./looks";
import { QueryList } from "./query-list";
import { SegmentTimeline, useZoom } from "./segment-timeline";
import { CostliestFilter, ShapeList } from "./shape-list";
import { TABLE_STATUSES } from "./table-list";
import { ThresholdsButton } from "./thresholds-button";
import { WhatIf } from "./what-if";

const PHYSICAL_COLUMNS: Column<PhysicalTable>[] = [
  {
    header: "Table",
    cell: ({ table, cluster }) => (
      <>
        <span className="font-medium wrap-anywhere">{table}</span>
        <CellNote>{cluster}</CellNote>
      </>
    ),
  },
  {
    header: "Time column",
    cell: ({ timeColumn, timeBoundary }) => (
      <>
        {timeColumn?.name ?? "None"}
        <CellNote>
          {[timeColumn?.format, timeBoundary && `boundary ${timeBoundary}`].filter(Boolean).join(", ")}
        </CellNote>
      </>
    ),
  },
  { header: "Pruners", cell: ({ pruners }) => pruners.join(", ") || "None" },
  { header: "Segments", numeric: true, cell: ({ segments }) => formatCount(segments) },
  { header: "Consuming", numeric: true, cell: ({ consuming }) => formatCount(consuming) },
  {
    header: "Snapshot",
    numeric: true,
    cell: ({ snapshotAt, isStale }) => (
      <>
        {isStale && <StatusBadge tone="unknown">Stale</StatusBadge>} <Ago value={snapshotAt} />
      </>
    ),
  },
];

function ExampleTimeline({ path }: { path: string }): ReactNode {
  const [zoom] = useZoom();
  const query = useApi<QueryDetail>(path, zoom);
  const detail = query.data;
  return (
    <Card
      title="Segments"
      description={
        detail && (
          <>
            As <AppLink href={path}>one query</AppLink> met them on {detail.broker} at <Time value={detail.time} />.
          </>
        )
      }
    >
      <Loaded query={query}>{({ timeline }) => timeline && <SegmentTimeline timeline={timeline} />}</Loaded>
    </Card>
  );
}

function Summary({ path, detail }: { path: string; detail: TableDetail }): ReactNode {
  const { cluster, problems, findings, physicalTables, missing, unjudgedProbes, exampleQuery } = detail;
  const brokers = useApi<{ items: RouteReport[] }>(`${path}/brokers`);
  const unpruned = physicalTables.filter(({ isPrunerOff }) => isPrunerOff);
  return (
    <>
      {missing && <Notice tone="unknown">{missing}</Notice>}
      {!missing && unjudgedProbes.length > 0 && (
        <Notice tone="unknown" title={`The newest probe of ${unjudgedProbes[0].broker} shows nothing`}>
          {unjudgedProbes[0].detail}
        </Notice>
      )}
      <Loaded query={brokers}>
        {({ items }) => (
          <>
            <Diagnoses cluster={cluster} reports={items} />
            {problems.map(({ problem, code, title, advice, example }) => (
              <FindingCard
                key={problem}
                tone={problem === "rows_missing" ? "broken" : "unknown"}
                title={title}
                where={<AppLink href={queryPath(example)}>See one such query</AppLink>}
                advice={advice}
                runbook={{ area: "routing", code }}
              />
            ))}
            {unpruned.length > 0 && (
              <FindingCard
                tone={FINDINGS.TIME_PRUNER_OFF.tone}
                title={`No query on ${unpruned.map((each) => `${each.table} in ${each.cluster}`).join(", ")} skips a segment by its time, since time pruning is off.`}
                where={FAULTS.table}
                advice={`Add "time" to routing.segmentPrunerTypes in the table config. The Shapes tab shows what that would save.`}
                runbook={{ area: "routing", code: "TIME_PRUNER_OFF" }}
              />
            )}
            <Findings findings={findings} />
            <CostliestFilter path={path} />
            <BrokerStates reports={items} />
          </>
        )}
      </Loaded>
      <BrokerCharts path={path} />
      {exampleQuery && <ExampleTimeline path={queryPath(exampleQuery)} />}
      {physicalTables.length > 0 && (
        <Card
          title="Physical tables"
          actions={<AppLink href={withParams(path, { tab: "what-if" })}>Try a query on them</AppLink>}
        >
          <DataTable
            label="Physical tables"
            columns={PHYSICAL_COLUMNS}
            rows={physicalTables}
            rowKey={(row) => tablePath(row.cluster, row.table)}
          />
        </Card>
      )}
    </>
  );
}

export function TablePage({ cluster, table }: { cluster: string; table: string }): ReactNode {
  const path = tablePath(cluster, table);
  const query = useApi<TableDetail>(path, { maxNames: 0 });
  const detail = query.data;
  return (
    <>
      <PageHeader
        title={detail?.table ?? table}
        back={{ href: "/routing", label: "Routing" }}
        badge={detail && <Badge look={TABLE_STATUSES[detail.status]} />}
        description={`${detail?.isLogical ? "Logical table" : "Table"} in ${cluster}`}
        actions={detail && <ThresholdsButton path={path} thresholds={detail.thresholds} />}
      />
      <Loaded query={query}>
        {(loaded) => (
          <Tabs
            label="Views of this table"
            tabs={[
              { value: "summary", label: "Summary", content: <Summary path={path} detail={loaded} /> },
              { value: "shapes", label: "Shapes", content: <ShapeList path={path} /> },
              { value: "queries", label: "Queries", content: <QueryList of={{ cluster, table }} /> },
              {
                value: "what-if",
                label: "What if",
                content: <WhatIf cluster={cluster} exampleSql={loaded.exampleSql} />,
              },
            ]}
          />
        )}
      </Loaded>
    </>
  );
}
