"use client";

import type { ReactNode } from "react";
import {
  Ago,
  AppLink,
  Badge,
  Card,
  CellNote,
  CodeBlock,
  type Column,
  DataTable,
  Disclosure,
  Facts,
  FindingCard,
  formatCount,
  type Look,
  Notice,
  plural,
  Tag,
  Time,
} from "@/components/ui";
import type { Diagnosis } from "@/lib/routing/rules/diagnosis";
import type { RouteState } from "@/lib/routing/rules/remedy";
import type { RouteReport } from "@/lib/routing/store/read/diagnosis";
import { queryPath } from "@/lib/shared/paths";
import { SegmentNames } from "./findings";
import { ROUTES } from "./looks";

const STATES: Record<RouteState, Look> = {
  short: { label: "Skips segments", tone: "broken" },
  returned: { label: "Segments stuck again", tone: "warning" },
  stuck: { label: "Segments stuck", tone: "warning" },
  suspect: { label: "Segments may be stuck", tone: "warning" },
  recovering: { label: "Recovering", tone: "info" },
  cleared: { label: "Cleared", tone: "fine" },
  healthy: { label: "Healthy", tone: "fine" },
  silent: { label: "No recent readings", tone: "unknown" },
  unchecked: { label: "Cannot tell", tone: "unknown" },
};

const START_SOURCES: Record<NonNullable<Diagnosis["startSource"]>, string> = {
  reported: "reported",
  restart_seen: "inferred from a fall to zero",
  estimated: "inferred from the excess",
};

function Outcome({
  report: { state, recovery, goodReadings, goodReadingsNeeded, since },
}: {
  report: RouteReport;
}): ReactNode {
  if (state === "recovering") return `It looks fixed: ${goodReadings} of ${goodReadingsNeeded} good readings so far.`;
  if (state === "unchecked") return "No query or probe so far could have shown stuck segments.";
  if (state === "silent") return "Nothing in the last hour could have shown stuck segments.";
  if (state === "suspect") return "Too few in a row, so far, for an incident.";
  if (state === "returned") return "The remedy did not last: the excess has come back.";
  if (state === "stuck" || state === "short") {
    return (
      <>
        Not fixed since <Time value={since} />.
      </>
    );
  }
  if (state !== "cleared" || !recovery) return null;
  return (
    <>
      The remedy worked: {plural(recovery.excess, "extra segment")} gone since <Time value={recovery.at} />.
    </>
  );
}

function Inference({ diagnosis }: { diagnosis: Diagnosis }): ReactNode {
  const { causes, startedAt, startSource, predicted, growthPerHour, afterRestart, withFix, remedy } = diagnosis;
  return (
    <div className="space-y-3 rounded-lg bg-subtle/60 p-3">
      <p className="text-xs font-medium text-muted">
        <Tag>Inferred</Tag> The likely cause, from replaying the table&apos;s history through the broker&apos;s cache
      </p>
      {causes.map(({ cause, count, explanation }) => (
        <p key={cause} className="max-w-3xl">
          <strong className="font-semibold">{plural(count, "segment")}.</strong> {explanation}
        </p>
      ))}
      {causes.length === 0 && <p>Nothing in the stored history explains it. A probe would name the segments.</p>}
      <Facts
        items={{
          "Broker started": startSource && (
            <>
              <Ago value={startedAt} />
              <CellNote>{START_SOURCES[startSource]}</CellNote>
            </>
          ),
          "The replay predicts":
            predicted === null ? null : (
              <>
                {formatCount(predicted)} stuck
                <CellNote>counting those inside a query&apos;s window</CellNote>
              </>
            ),
          "Grows by": growthPerHour === null ? null : `${plural(growthPerHour, "segment")} an hour`,
          [remedy.action === "restart" ? "After a restart" : "After the remedy"]:
            `${formatCount(afterRestart)} queried`,
          "With Pinot's fix (PR 18855)": withFix === null ? null : `${formatCount(withFix)} queried`,
        }}
      />
    </div>
  );
}

function DiagnosisCard({ cluster, report }: { cluster: string; report: RouteReport }): ReactNode {
  const { broker, route, diagnosis } = report;
  if (!diagnosis) return null;
  const { headline, code, remedy, requestId, segments, segmentCount, segmentsInferred } = diagnosis;
  return (
    <FindingCard
      tone={code === "short" ? "broken" : "warning"}
      title={headline}
      where={
        <>
          <span className="font-medium wrap-anywhere text-ink">{broker}</span>, {ROUTES[route].toLowerCase()}.{" "}
          <Outcome report={report} />{" "}
          {requestId && <AppLink href={queryPath({ cluster, broker, requestId })}>See the query</AppLink>}
        </>
      }
      advice={
        <div className="space-y-2">
          <p>
            <strong className="font-semibold">{remedy.summary}.</strong> {remedy.note}
          </p>
          {remedy.command && <CodeBlock label="Run this yourself; shufflewatch never does" code={remedy.command} />}
        </div>
      }
      runbook={{ area: "routing", code }}
    >
      <Inference diagnosis={diagnosis} />
      <SegmentNames
        names={segments}
        count={segmentCount}
        noun={segmentsInferred ? "inferred segment" : "probed segment"}
      />
    </FindingCard>
  );
}

const COLUMNS: Column<RouteReport>[] = [
  {
    header: "Broker",
    cell: ({ broker, route }) => (
      <>
        <span className="font-medium wrap-anywhere">{broker}</span>
        <CellNote>{ROUTES[route]}</CellNote>
      </>
    ),
  },
  {
    header: "State",
    cell: (report) => (
      <>
        <Badge look={STATES[report.state]} />
        <CellNote>
          <Outcome report={report} />
        </CellNote>
      </>
    ),
  },
  { header: "Needed", numeric: true, cell: ({ newest }) => formatCount(newest?.expected) },
  { header: "Queried", numeric: true, cell: ({ newest }) => formatCount(newest?.observed) },
  {
    header: "Last reading",
    numeric: true,
    cell: ({ newest }) => (
      <>
        <Ago value={newest?.time} />
        {newest && <CellNote>{newest.source === "probe" ? "a probe" : "a query"}</CellNote>}
      </>
    ),
  },
];

/** A fault of remote routing strikes every broker at once, so only the worst are open. */
const OPEN_CARDS = 2;

export function Diagnoses({ cluster, reports }: { cluster: string; reports: RouteReport[] }): ReactNode {
  const cards = reports
    .filter(({ diagnosis }) => diagnosis)
    .map((report) => <DiagnosisCard key={`${report.route} ${report.broker}`} cluster={cluster} report={report} />);
  const others = cards.slice(OPEN_CARDS);
  return (
    <>
      {cards.slice(0, OPEN_CARDS)}
      {others.length > 0 && (
        <Disclosure summary={`What to do on ${plural(others.length, "more broker route")}`}>{others}</Disclosure>
      )}
    </>
  );
}

export function BrokerStates({ reports }: { reports: RouteReport[] }): ReactNode {
  if (reports.length === 0) {
    return (
      <Notice tone="unknown" title="No broker of this cluster has reported on this table">
        Its routing is checked from queries (<code>shufflewatch collect logs</code>) and from probes (
        <code>shufflewatch collect pinot</code>).
      </Notice>
    );
  }
  return (
    <Card title="Brokers" description="Each by its newest query or probe that could show stuck segments">
      <DataTable
        label="Brokers"
        columns={COLUMNS}
        rows={reports}
        rowKey={({ route, broker }) => `${route} ${broker}`}
      />
    </Card>
  );
}
