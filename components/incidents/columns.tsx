import { FileSearch } from "lucide-react";
import type { ReactNode } from "react";
import { Ago, ButtonLink, CellNote, type Column, plural, Time } from "@/components/ui";
import { encodePath } from "@/lib/shared/paths";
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
    header: "What is wrong, and what to do",
    cell: (incident) => (
      <span className="flex items-start gap-x-3 gap-y-1.5 max-md:flex-col">
        <span className="w-20 shrink-0">
          <SeverityBadge severity={incident.severity} />
        </span>
        <span className="min-w-0 wrap-anywhere">
          <span className="line-clamp-4">{incident.title}</span>
          {incident.state !== "resolved" && (
            <span className="mt-0.5 line-clamp-4 text-[0.8125rem] font-normal text-ink/85 md:line-clamp-2">
              {incident.advice}
            </span>
          )}
          <CellNote>
            {AREA_NAMES[incident.area]} · {incident.cluster} · {plural(incident.reports, "report")}, the last{" "}
            <Ago value={incident.lastSeenAt} />
          </CellNote>
        </span>
      </span>
    ),
  },
  {
    header: "State and actions",
    unlabelled: true,
    cell: (incident) => (
      <div className="flex flex-col gap-2 md:min-w-56 md:items-end">
        <div className="flex flex-wrap items-center gap-x-2 md:justify-end">
          <StateLabel state={incident.state} />
          <CellNote>
            <StateNote incident={incident} />
          </CellNote>
        </div>
        <div className="flex items-center gap-2">
          <AcknowledgeButton incident={incident} />
          <ButtonLink small icon={FileSearch} href={incident.href}>
            Evidence
          </ButtonLink>
        </div>
      </div>
    ),
  },
];
