import type { Incident } from "./rules/model";

type Bookkeeping =
  "key" | "magnitude" | "episodes" | "mutedSeverity" | "mutedMagnitude" | "toldSeverity" | "routedSeverity";

export type IncidentView = Omit<Incident, Bookkeeping> & { regressions: number };

/** An incident as the API shows it. */
export function viewOf(incident: Incident): IncidentView {
  const { id, area, cluster, severity, state, title, advice, href, quiet, firingParts, reports, heldUntil } = incident;
  const { firstSeenAt, lastSeenAt, openedAt, stateChangedAt, stateChangedBy, mutedUntil, muteReason } = incident;
  return {
    id,
    area,
    cluster,
    severity,
    state,
    title,
    advice,
    href,
    firingParts,
    reports,
    regressions: incident.episodes - 1,
    quiet,
    heldUntil,
    firstSeenAt,
    lastSeenAt,
    openedAt,
    stateChangedAt,
    stateChangedBy,
    mutedUntil,
    muteReason,
  };
}
