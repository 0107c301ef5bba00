import type { EventType, Headline, IncidentArea, Severity, State } from "@/lib/incidents/rules/model";

export const KINDS = ["webhook", "slack", "pagerduty", "alertmanager"] as const;
export type Kind = (typeof KINDS)[number];

/** An incident as a receiver gets it. Times are RFC 3339. */
export interface IncidentData extends Headline {
  id: string;
  area: IncidentArea;
  cluster: string;
  state: State;
  regressions: number;
  openedAt: string;
  stateChangedBy: string | null;
  mutedUntil: string | null;
  muteReason: string | null;
}

export interface IncidentMessage {
  type: EventType;
  timestamp: string;
  data: IncidentData;
  previousSeverity: Severity | null;
}

export interface DigestMessage {
  type: "incident.digest";
  timestamp: string;
  data: {
    /** How many incidents the digest covers, and how many of them its events leave in each state. */
    count: number;
    states: Partial<Record<State, number>>;
    severity: Severity;
    /** The worst few, in words. */
    worst: Pick<IncidentData, "id" | "cluster" | "severity" | "state" | "title" | "advice">[];
    /** Every event that the digest stands for, in order. */
    events: { type: EventType; id: string }[];
  };
}

export interface TestMessage {
  type: "channel.test";
  timestamp: string;
}

/** Sent every minute. It says that the server is alive, and which incidents are still firing. */
export interface PulseMessage {
  type: "watchdog.ping";
  timestamp: string;
  watchdog: boolean;
  firing: IncidentData[];
}

export type Message = IncidentMessage | DigestMessage | TestMessage | PulseMessage;

export interface Routing {
  /** An empty list takes all. */
  areas: string[];
  clusters: string[];
  minSeverity: Severity;
}

export interface Destination {
  kind: Kind;
  url: string;
  /** A webhook's signing secret, or PagerDuty's routing key. */
  secret: string | null;
}

/** Whether the event asks for a person's attention, rather than reporting on what one already has. */
export function isPage(type: string): boolean {
  return type === "incident.opened" || type === "incident.escalated" || type === "incident.reopened";
}
