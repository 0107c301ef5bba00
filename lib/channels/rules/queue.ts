import { isWorse, type State } from "@/lib/incidents/rules/model";
import { MINUTE_MS } from "@/lib/shared/units";
import { type DigestMessage, type IncidentMessage, isPage, type Kind } from "./model";

/** A channel is in a storm while more than `STORM_SIZE` events are waiting or were queued within the window. */
export const STORM_WINDOW_MS = 5 * MINUTE_MS;
export const STORM_SIZE = 20;
/** Each digest in the window adds this much to the wait for the next. */
const DIGEST_GAP_MS = 30_000;
const WORST_LISTED = 10;

export interface Queued {
  type: string;
  incidentIds: string[];
  attempts: number;
  nextAttemptAt: Date;
}

export interface Traffic {
  /** Events queued within the storm window that are no longer waiting. */
  recentEvents: number;
  recentDigests: Date[];
}

export type Step<T> = { send: T } | { fold: T[] } | null;

/** What to do next with a channel's queue, given oldest first. Null means wait. */
export function nextStep<T extends Queued>(kind: Kind, queue: T[], traffic: Traffic, now: Date): Step<T> {
  const foldable = foldableIn(kind, queue);
  const isStorm = foldable.length + traffic.recentEvents > STORM_SIZE;
  if (isStorm && foldable.length > 0 && isDigestDue(traffic, now)) return { fold: foldable };

  const awaitingDigest = new Set(isStorm ? foldable : []);
  // One incident's trouble holds up its own later events, and nobody else's.
  const blocked = new Set<string>();
  const ready = queue.filter((item) => {
    const isNext = item.incidentIds.every((id) => !blocked.has(id));
    for (const id of item.incidentIds) blocked.add(id);
    return isNext && item.nextAttemptAt <= now && !awaitingDigest.has(item);
  });
  // A page never waits behind other incidents' acknowledgements and resolves.
  const next = ready.find(({ type }) => isPage(type) || type === "incident.digest") ?? ready[0];
  return next ? { send: next } : null;
}

function isDigestDue({ recentDigests }: Traffic, now: Date): boolean {
  return recentDigests.every((sentAt) => now.getTime() - sentAt.getTime() >= DIGEST_GAP_MS * recentDigests.length);
}

/** The events that a digest can stand for without overtaking an earlier one of the same incident. */
function foldableIn<T extends Queued>(kind: Kind, queue: T[]): T[] {
  // Alertmanager groups alerts itself, and needs each one to do so.
  if (kind === "alertmanager") return [];
  const overtaken = new Set<string>();
  return queue.filter((item) => {
    // PagerDuty must still get each acknowledgement and resolve, or alerts that it holds would stay open.
    const fitsDigest = kind === "pagerduty" ? isPage(item.type) : item.type !== "incident.digest";
    // What was tried once may have arrived, so it is only ever sent again as it was.
    if (fitsDigest && item.attempts === 0 && !item.incidentIds.some((id) => overtaken.has(id))) return true;
    for (const id of item.incidentIds) overtaken.add(id);
    return false;
  });
}

export function digestOf(messages: IncidentMessage[], now: Date): DigestMessage {
  const latest = [...new Map(messages.map(({ data }) => [data.id, data])).values()];
  const states: Partial<Record<State, number>> = {};
  for (const { state } of latest) states[state] = (states[state] ?? 0) + 1;
  const worst = latest
    .toSorted(
      (a, b) =>
        Number(b.state === "open") - Number(a.state === "open") ||
        Number(isWorse(b.severity, a.severity)) - Number(isWorse(a.severity, b.severity)),
    )
    .slice(0, WORST_LISTED)
    .map(({ id, cluster, severity, state, title, advice }) => ({ id, cluster, severity, state, title, advice }));
  return {
    type: "incident.digest",
    timestamp: now.toISOString(),
    data: {
      count: latest.length,
      states,
      severity: worst[0].severity,
      worst,
      events: messages.map(({ type, data }) => ({ type, id: data.id })),
    },
  };
}
