export const AREAS = ["shuffle", "routing", "migration", "agent"] as const;
/** Mildest first. */
export const SEVERITIES = ["warning", "critical"] as const;
export const STATES = ["open", "acknowledged", "muted", "resolved"] as const;

export type IncidentArea = (typeof AREAS)[number];
export type Severity = (typeof SEVERITIES)[number];
export type State = (typeof STATES)[number];

export function isWorse(severity: Severity, than: Severity): boolean {
  return SEVERITIES.indexOf(severity) > SEVERITIES.indexOf(than);
}

/** What is wrong, what to do, and where the evidence is. */
export interface Headline {
  severity: Severity;
  title: string;
  advice: string;
  href: string;
}

/** One thing that can go wrong and recover by itself: a shuffle, a broker's route, a collector. */
export interface Part extends Headline {
  name: string;
  /** `dismissed`: it was firing when a person resolved the incident. */
  state: "firing" | "cleared" | "dismissed";
  urgent: boolean;
  magnitude: number;
  subjectId: string;
  evidenceAt: Date;
  /** When channels may hear of it. Null means never. */
  pageAt: Date | null;
}

export interface Incident extends Headline {
  id: string;
  area: IncidentArea;
  cluster: string;
  key: string;
  state: State;
  /** No firing part may notify anyone. */
  quiet: boolean;
  firingParts: number;
  /** The sum over firing parts. */
  magnitude: number;
  reports: number;
  /** How often it has opened. More than once is a regression. */
  episodes: number;
  firstSeenAt: Date;
  lastSeenAt: Date;
  openedAt: Date;
  stateChangedAt: Date;
  stateChangedBy: string | null;
  mutedUntil: Date | null;
  muteReason: string | null;
  mutedSeverity: Severity | null;
  mutedMagnitude: number | null;
  /** When the next part that is held back from channels is let through. */
  heldUntil: Date | null;
  /** The severity that channels last heard. Null while they know of nothing open. */
  toldSeverity: Severity | null;
  /** The worst that they heard since it opened. Routing goes by this, so whoever heard the start hears the end. */
  routedSeverity: Severity | null;
}

export type EntryKind =
  | "opened"
  | "regressed"
  | "firing"
  | "cleared"
  | "severity"
  | "acknowledged"
  | "muted"
  | "reopened"
  | "resolved"
  | "note"
  | "delivered"
  | "undelivered";

/** A line of the timeline. One with no actor is the server's own. */
export interface Entry {
  kind: EntryKind;
  text: string;
  actor?: string;
}

export type EventType =
  `incident.${"opened" | "escalated" | "downgraded" | "acknowledged" | "muted" | "reopened" | "resolved"}`;

/** What channels are to hear. */
export interface Announcement {
  type: EventType;
  headline: Headline;
  previousSeverity: Severity | null;
  routedSeverity: Severity;
}

/** The outcome of one step in an incident's life. */
export interface Change {
  incident: Incident;
  /** Only the parts that changed. */
  parts: Part[];
  entries: Entry[];
  announcement: Announcement | null;
}

export const NOT_MUTED = { mutedUntil: null, muteReason: null, mutedSeverity: null, mutedMagnitude: null } as const;

export function headlineOf({ severity, title, advice, href }: Headline): Headline {
  return { severity, title, advice, href };
}

export function moveTo(incident: Incident, state: State, now: Date, actor: string | null = null): Incident {
  return { ...incident, state, stateChangedAt: now, stateChangedBy: actor };
}
