import type { Signal } from "@/lib/incidents/signal";
import { checkpointPath } from "@/lib/shared/paths";
import { driftKey, losesPlace } from "../rules/drift";
import { explain, explainDrift, type Explanation } from "../rules/explain";
import type { Verdict } from "../rules/judge";
import type { Track } from "../rules/track";
import type { Subject } from "./subjects";

/** The first part resolves on repair. Offsets that went wrong stay wrong, so the second waits for a person. */
const PARTS = ["files", "offsets"] as const;

function signal(subject: Subject, part: (typeof PARTS)[number], time: number, cause?: Explanation): Signal {
  const { id, cluster, location } = subject;
  return {
    area: "migration",
    cluster,
    key: id,
    part,
    state: cause ? "firing" : "cleared",
    severity: "critical",
    title: cause ? `${cause.title}, in ${location}` : `${location} no longer shows this fault`,
    // A step back can list many offsets, which must not push the remedy out of a notification.
    advice: (part === "offsets" ? [cause?.remedy, cause?.detail] : [cause?.detail, cause?.remedy])
      .filter(Boolean)
      .join(" "),
    href: checkpointPath(subject),
    subjectId: id,
    time,
  };
}

export const clearAll = (subject: Subject, time: number): Signal[] => PARTS.map((part) => signal(subject, part, time));

/** Says what changed for incidents since `before`, and notes in the subject what they were told. */
export function takeSignals(subject: Subject, before: Track | null, verdict: Verdict): Signal[] {
  const signals: Signal[] = [];
  const time = Math.max(subject.track?.scannedAt ?? 0, subject.plans.at(-1)?.time ?? 0);
  const failures = explain(verdict).filter(({ level }) => level === "failure");
  if (failures.length > 0) {
    const alarm = failures.map(({ title }) => title).join("\n");
    // A failed upgrade stays failed for good, so only damage is news on every scan.
    const isStillDamaged = verdict.status === "unreadable" && subject.track?.scannedAt !== before?.scannedAt;
    if (alarm !== subject.alarm || isStillDamaged) signals.push(signal(subject, "files", time, failures[0]));
    subject.alarm = alarm;
  } else if (subject.alarm !== null && verdict.facts?.offsets) {
    signals.push(signal(subject, "files", time));
    subject.alarm = null;
  }

  const known = new Set(before?.drifts.filter(losesPlace).map(driftKey));
  const drifts = verdict.drifts.filter(losesPlace);
  const newest = drifts.findLast((drift) => !known.has(driftKey(drift)));
  if (newest) signals.push(signal(subject, "offsets", newest.time, explainDrift(newest)));
  // A late scan can show that what looked like a step back was not one.
  else if (known.size > 0 && verdict.drifts.length === 0) signals.push(signal(subject, "offsets", time));
  return signals;
}
