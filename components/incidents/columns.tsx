import { FileSearch } from "lucide-react";
import type { ReactNode } from "react";
import { Ago, ButtonLink, CellNote, encodePath, plural, Time, type Column } from "@/components/ui";
import { AREA_NAMES, SeverityBadge, StateLabel } from "./badges";
import { AcknowledgeButton } from "./incident-actions";
import type { Incident } from "./types";

export function incidentHref({ id }: Incident): string {
  return encodePath`/incidents/${id}`;
}

function StateNote({ incident }: { incident: Incident }): ReactNode {
  const { state, stateChangedBy, stateChangedAt, mutedUntil, regressions } = incident;
  if (state === "muted") {
    return (
      <>
        until <Time value={mutedUntil} />
      </>
    );
  }
  const who = state === "open" ? regressions > 0 && "regressed " : stateChangedBy && `by ${stateChangedBy}, `;
  return (
    <>
      {who}
      <Ago value={stateChangedAt} />
    </>
  );
}

export const INCIDENT_COLUMNS: Column<Incident>[] = [
  {
    header: "Incident",
    cell: (incident) => (
      <span className="flex items-start gap-x-3 gap-y-1.5 max-md:flex-col">
        <span className="w-20 shrink-0">
          <SeverityBadge severity={incident.severity} />
        </span>
        <span className="min-w-0 wrap-anywhere">
          {incident.title}
          <CellNote>
            {AREA_NAMES[incident.area]} · {incident.cluster} · {plural(incident.reports, "report")}, the last{" "}
            <Ago value={incident.lastSeenAt} />
          </CellNote>
        </span>
      </span>
    ),
  },
  {
    header: "State",
    unlabelled: true,
    cell: (incident) => (
      <div className="items-center gap-2 max-md:flex md:min-w-28">
        <StateLabel state={incident.state} />
        <CellNote>
          <StateNote incident={incident} />
        </CellNote>
      </div>
    ),
  },
  {
    header: "Actions",
    unlabelled: true,
    cell: (incident) => (
      <div className="flex items-center gap-2 md:justify-end">
        <AcknowledgeButton incident={incident} />
        <ButtonLink small icon={FileSearch} href={incident.href}>
          Evidence
        </ButtonLink>
      </div>
    ),
  },
];
