import {
  type Change,
  type EventType,
  headlineOf,
  type Incident,
  isWorse,
  type Part,
  type Severity,
  type State,
} from "./model";
import { leader } from "./parts";

const STATE_EVENTS: Record<State, EventType> = {
  open: "incident.reopened",
  acknowledged: "incident.acknowledged",
  muted: "incident.muted",
  resolved: "incident.resolved",
};

/** Ends every step: works out what channels must hear, given what they have heard and which parts may page by now. */
export function announce(
  incident: Incident,
  previousState: State,
  firing: Part[],
  now: Date,
): Pick<Change, "incident" | "announcement"> {
  const audible = leader(firing.filter((part) => part.pageAt && part.pageAt <= now));
  const holds = firing.flatMap((part) => (part.pageAt && part.pageAt > now ? [part.pageAt.getTime()] : []));
  const settled = {
    ...incident,
    heldUntil: holds.length > 0 ? new Date(holds.reduce((a, b) => Math.min(a, b))) : null,
  };

  const told = incident.toldSeverity;
  const headline = audible ? headlineOf(audible) : told && { ...headlineOf(incident), severity: told };
  const type = headline && eventType(incident, previousState, headline.severity);
  if (!type) return { incident: settled, announcement: null };

  const routedSeverity = incident.routedSeverity === "critical" ? "critical" : headline.severity;
  const isOver = incident.state === "resolved";
  return {
    incident: {
      ...settled,
      toldSeverity: isOver ? null : headline.severity,
      routedSeverity: isOver ? null : routedSeverity,
    },
    announcement: { type, headline, previousSeverity: told, routedSeverity },
  };
}

function eventType({ state, toldSeverity }: Incident, previousState: State, severity: Severity): EventType | null {
  if (toldSeverity === null) return state === "open" ? "incident.opened" : null;
  if (state !== previousState) return STATE_EVENTS[state];
  if (state === "muted" || severity === toldSeverity) return null;
  return isWorse(severity, toldSeverity) ? "incident.escalated" : "incident.downgraded";
}
