import { announce } from "./announce";
import { type Change, type Entry, type Incident, moveTo, NOT_MUTED, type Part } from "./model";

export type Action =
  | { action: "acknowledge" | "resolve" | "reopen" }
  | { action: "mute"; reason: string; until: Date }
  | { action: "note"; text: string };

/** What a person's action changes, or null if it changes nothing. A resolved incident takes only notes. */
export function applyAction(before: Incident, firing: Part[], action: Action, actor: string, now: Date): Change | null {
  const step = (incident: Incident, entry: Entry): Change => ({
    ...announce(incident, before.state, incident.state === "resolved" ? [] : firing, now),
    parts: [],
    entries: [{ ...entry, actor }],
  });
  const unmuted = { ...before, ...NOT_MUTED };

  if (action.action === "note") return step(before, { kind: "note", text: action.text });
  if (before.state === "resolved") return null;
  switch (action.action) {
    case "acknowledge":
      if (before.state === "acknowledged") return null;
      return step(moveTo(unmuted, "acknowledged", now, actor), { kind: "acknowledged", text: "Acknowledged." });
    case "reopen":
      if (before.state === "open") return null;
      return step(moveTo(unmuted, "open", now, actor), { kind: "reopened", text: "Handed back." });
    case "resolve":
      return step(
        { ...moveTo(unmuted, "resolved", now, actor), firingParts: 0, magnitude: 0 },
        { kind: "resolved", text: "Resolved." },
      );
    case "mute":
      return step(
        {
          ...moveTo(before, "muted", now, actor),
          mutedUntil: action.until,
          muteReason: action.reason,
          mutedSeverity: before.severity,
          mutedMagnitude: before.magnitude,
        },
        { kind: "muted", text: `Muted until ${action.until.toISOString()}: ${action.reason}` },
      );
  }
}

/** What the clock alone changes: a mute ends, or a hold does. Time never resolves anything. */
export function applyTime(before: Incident, firing: Part[], now: Date): Change {
  const hasMuteEnded = before.state === "muted" && before.mutedUntil !== null && before.mutedUntil <= now;
  const incident = hasMuteEnded ? { ...moveTo(before, "open", now), ...NOT_MUTED } : before;
  const entries: Entry[] = hasMuteEnded ? [{ kind: "reopened", text: "The mute ended." }] : [];
  return { ...announce(incident, before.state, firing, now), parts: [], entries };
}
