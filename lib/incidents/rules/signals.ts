import type { Signal } from "../signal";
import { announce } from "./announce";
import { type Change, type Entry, headlineOf, type Incident, isWorse, moveTo, NOT_MUTED, type Part } from "./model";
import { leader, nextPart } from "./parts";

/** A muted incident returns when its magnitude has grown by this factor. */
const MUTE_GROWTH_LIMIT = 2;

/** An incident that has never opened: what a first signal is applied to. */
export function unopenedIncident(id: string, signal: Signal, now: Date): Incident {
  return {
    ...headlineOf(signal),
    ...NOT_MUTED,
    id,
    area: signal.area,
    cluster: signal.cluster,
    key: signal.key,
    state: "resolved",
    quiet: true,
    firingParts: 0,
    magnitude: 0,
    reports: 0,
    episodes: 0,
    firstSeenAt: new Date(signal.time),
    lastSeenAt: new Date(signal.time),
    openedAt: now,
    stateChangedAt: now,
    stateChangedBy: null,
    heldUntil: null,
    toldSeverity: null,
    routedSeverity: null,
  };
}

/**
 * Applies one transaction's signals together, so that nobody is paged for what is already over.
 * `known` holds every stored part that the signals name, and at least the leaders among the other firing ones.
 */
export function applySignals(before: Incident, known: Part[], signals: Signal[], now: Date): Change {
  const parts = new Map(known.map((part) => [part.name, part]));
  const changed = new Map<string, Part>();
  const entries: Entry[] = [];
  const reported: Part[] = [];
  let hasNewUrgency = false;
  let incident = before;

  for (const signal of signals) {
    const previous = parts.get(signal.part);
    const part = nextPart(previous, signal, now);
    if (!part) continue;
    parts.set(part.name, part);
    changed.set(part.name, part);
    const wasFiring = previous?.state === "firing" ? previous : undefined;
    incident = tally(incident, wasFiring, part, new Date(signal.time));
    if (part.state === "cleared") {
      entries.push({ kind: "cleared", text: signal.title });
      continue;
    }
    reported.push(part);
    const becameUrgent = part.urgent && !wasFiring?.urgent;
    hasNewUrgency ||= becameUrgent;
    if (becameUrgent || wasFiring?.severity !== part.severity) entries.push({ kind: "firing", text: part.title });
  }

  const firing = [...parts.values()].filter((part) => part.state === "firing");
  const speaker = leader(firing) ?? leader(reported);
  if (speaker) {
    const quiet = (firing.length > 0 ? firing : reported).every((part) => !part.pageAt);
    incident = { ...incident, ...headlineOf(speaker), quiet };
  }

  if (before.state === "resolved" && reported.length > 0) {
    const isStillMuted = incident.mutedUntil !== null && incident.mutedUntil > now;
    incident = moveTo(isStillMuted ? incident : { ...incident, ...NOT_MUTED }, isStillMuted ? "muted" : "open", now);
    incident = { ...incident, openedAt: now, episodes: before.episodes + 1 };
    entries.unshift(
      before.episodes === 0
        ? { kind: "opened", text: `Opened as ${incident.severity}.` }
        : { kind: "regressed", text: "New evidence came after it was resolved." },
    );
  } else if (incident.severity !== before.severity) {
    entries.push({ kind: "severity", text: `Severity went from ${before.severity} to ${incident.severity}.` });
  }

  // Reopening pages whoever was told, which evidence that may not page must never cause.
  const mayReopen = reported.some((part) => part.pageAt || incident.toldSeverity === null);
  const worsening = mayReopen ? howItWorsened(incident, hasNewUrgency) : null;
  if (firing.length === 0 && incident.state !== "resolved") {
    incident = { ...moveTo(incident, "resolved", now), magnitude: 0 };
    entries.push({ kind: "resolved", text: "Everything that was affected has recovered." });
  } else if (worsening) {
    incident = { ...moveTo(incident, "open", now), ...NOT_MUTED };
    entries.push({ kind: "reopened", text: worsening });
  }

  return { ...announce(incident, before.state, firing, now), parts: [...changed.values()], entries };
}

/** Keeps the running totals, so that no step needs all of an incident's parts. */
function tally(incident: Incident, wasFiring: Part | undefined, part: Part, time: Date): Incident {
  const firingParts = incident.firingParts - (wasFiring ? 1 : 0);
  const magnitude = incident.magnitude - (wasFiring?.magnitude ?? 0);
  if (part.state !== "firing") return { ...incident, firingParts, magnitude };
  return {
    ...incident,
    firingParts: firingParts + 1,
    magnitude: magnitude + part.magnitude,
    reports: incident.reports + 1,
    firstSeenAt: time < incident.firstSeenAt ? time : incident.firstSeenAt,
    lastSeenAt: time > incident.lastSeenAt ? time : incident.lastSeenAt,
  };
}

function howItWorsened(incident: Incident, hasNewUrgency: boolean): string | null {
  const { state, severity, magnitude, mutedSeverity, mutedMagnitude } = incident;
  if (state !== "acknowledged" && state !== "muted") return null;
  if (hasNewUrgency) return "New evidence needs a fresh look at once.";
  if (mutedSeverity && isWorse(severity, mutedSeverity)) return `It became ${severity} while muted.`;
  if (mutedMagnitude && magnitude >= mutedMagnitude * MUTE_GROWTH_LIMIT) {
    return `It grew from ${mutedMagnitude} to ${magnitude} while muted.`;
  }
  return null;
}
