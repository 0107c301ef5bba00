"use client";

import { FileSearch } from "lucide-react";
import type { ReactNode } from "react";
import {
  Ago,
  ButtonLink,
  Card,
  type Column,
  EmptyState,
  Facts,
  formatCount,
  formatDuration,
  Identifier,
  ListTable,
  Notice,
  PageHeader,
  plural,
  StatusBadge,
  Tag,
  Time,
  useApiList,
} from "@/components/ui";
import { isDemoCluster } from "@/lib/shared/demo-clusters";
import { MAX_PAGING_AGE_MS } from "@/lib/shared/paging-age";
import { encodePath } from "@/lib/shared/paths";
import { AREA_NAMES, SeverityBadge, STATE_LOOKS, StateLabel } from "./badges";
import { IncidentActions } from "./incident-actions";
import { Timeline } from "./timeline";
import type { Incident, PartPage } from "./types";

type Part = PartPage["items"][number];

const GROUPED_BY: Record<Incident["area"], string> = {
  shuffle: "Grouped by application, or by job for Flink",
  routing: "Grouped by table, cluster and cause",
  migration: "Grouped by checkpoint",
  agent: "Grouped by source",
};

function PartState({ part }: { part: Part }): ReactNode {
  if (part.state === "firing") return <SeverityBadge severity={part.severity} />;
  if (part.state === "cleared") return <StatusBadge tone="fine">Recovered</StatusBadge>;
  return <Tag>Resolved by hand</Tag>;
}

const PART_COLUMNS: Column<Part>[] = [
  { header: "Evidence", cell: ({ title }) => <span className="wrap-anywhere">{title}</span> },
  { header: "State", cell: (part) => <PartState part={part} /> },
  { header: "Last seen", cell: ({ evidenceAt }) => <Ago value={evidenceAt} /> },
];

function Parts({ incident }: { incident: Incident }): ReactNode {
  const list = useApiList<PartPage>(encodePath`/incidents/${incident.id}/parts`);
  return (
    <Card title="What is affected" description={GROUPED_BY[incident.area]}>
      <ListTable
        list={list}
        label="What is affected"
        columns={PART_COLUMNS}
        rowKey={({ name }) => name}
        rowHref={({ href }) => href}
        empty={<EmptyState title="Nothing is affected any more" />}
      />
    </Card>
  );
}

/** Who has the incident, or why nobody has been told of it. */
function Standing({ incident }: { incident: Incident }): ReactNode {
  const { state, stateChangedBy, stateChangedAt, mutedUntil, muteReason, quiet, heldUntil } = incident;
  if (state !== "open") {
    return (
      <Notice tone="info">
        {STATE_LOOKS[state].label} {stateChangedBy ? `by ${stateChangedBy}` : "by itself"} on{" "}
        <Time value={stateChangedAt} />
        {state === "muted" && (
          <>
            , until <Time value={mutedUntil} />: {muteReason}
          </>
        )}
      </Notice>
    );
  }
  if (isDemoCluster(incident.cluster)) return <Notice tone="info">Demo data notifies nobody.</Notice>;
  if (quiet) {
    const wasOld = Date.parse(stateChangedAt) - Date.parse(incident.lastSeenAt) > MAX_PAGING_AGE_MS;
    const reason =
      incident.area === "shuffle" && !wasOld
        ? "it is a known false alarm of Celeborn's"
        : `its reports were over ${formatDuration(MAX_PAGING_AGE_MS)} old when they arrived`;
    return <Notice tone="info">This notifies nobody: {reason}.</Notice>;
  }
  if (!heldUntil) return null;
  return (
    <Notice tone="info">
      Channels wait until <Time value={heldUntil} />, in case a rerun reads the data cleanly.
    </Notice>
  );
}

export function IncidentDetail({ incident }: { incident: Incident }): ReactNode {
  const { id, title, severity, state, advice, href, regressions } = incident;
  return (
    <>
      <PageHeader
        title={title}
        back={{ href: "/incidents", label: "Incidents" }}
        description={
          <span className="flex flex-wrap items-center gap-x-3 gap-y-1 pt-1 text-ink">
            <SeverityBadge severity={severity} />
            <StateLabel state={state} />
            {isDemoCluster(incident.cluster) && <Tag>Demo data</Tag>}
            {regressions > 0 && <Tag>Regressed {plural(regressions, "time")}</Tag>}
          </span>
        }
      />
      <div className="flex flex-wrap items-center gap-2">
        <IncidentActions incidents={[incident]} />
      </div>
      <Standing incident={incident} />
      <div className="grid items-start gap-4 xl:grid-cols-[3fr_2fr]">
        <div className="min-w-0 space-y-4">
          <Card title={state === "resolved" ? "Evidence" : "What to do"}>
            {state !== "resolved" && <p className="wrap-anywhere whitespace-pre-wrap">{advice}</p>}
            <ButtonLink href={href} icon={FileSearch}>
              See the evidence
            </ButtonLink>
          </Card>
          <Parts incident={incident} />
          <Card title="Details">
            <Facts
              items={{
                Area: AREA_NAMES[incident.area],
                Cluster: incident.cluster,
                Reports: formatCount(incident.reports),
                "First seen": <Time value={incident.firstSeenAt} />,
                "Last seen": <Time value={incident.lastSeenAt} />,
                Id: <Identifier value={id} />,
              }}
            />
          </Card>
        </div>
        <Timeline id={id} />
      </div>
    </>
  );
}
