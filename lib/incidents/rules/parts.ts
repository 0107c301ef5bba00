import { isDemoCluster } from "@/lib/shared/demo-clusters";
import { MAX_PAGING_AGE_MS } from "@/lib/shared/paging-age";
import type { Signal } from "../signal";
import { headlineOf, isWorse, type Part } from "./model";

/** The part as the signal leaves it, or null if the signal tells nothing new. */
export function nextPart(previous: Part | undefined, signal: Signal, now: Date): Part | null {
  if (signal.state === "cleared") return previous?.state === "firing" ? { ...previous, state: "cleared" } : null;
  if (previous?.state === "dismissed" && !isNews(previous, signal)) return null;
  return {
    ...headlineOf(signal),
    name: signal.part,
    state: "firing",
    urgent: signal.urgent ?? false,
    magnitude: signal.magnitude ?? 0,
    subjectId: signal.subjectId,
    evidenceAt: new Date(Math.max(signal.time, previous?.evidenceAt.getTime() ?? 0)),
    pageAt: pageTime(previous?.state === "firing" ? previous : undefined, signal, now),
  };
}

/** Whether a signal says more than the person who dismissed the part already knew. An improvement does not. */
function isNews(dismissed: Part, signal: Signal): boolean {
  if (signal.severity !== dismissed.severity) return isWorse(signal.severity, dismissed.severity);
  if (signal.urgent && !dismissed.urgent) return true;
  return signal.time > dismissed.evidenceAt.getTime() || (signal.magnitude ?? 0) > dismissed.magnitude;
}

function pageTime(firing: Part | undefined, signal: Signal, now: Date): Date | null {
  if (signal.quiet || isDemoCluster(signal.cluster)) return null;
  const standing = firing && !isWorse(signal.severity, firing.severity) ? firing.pageAt : null;
  if (now.getTime() - signal.time > MAX_PAGING_AGE_MS) return standing;
  const due = new Date(now.getTime() + (signal.urgent ? 0 : (signal.holdMs ?? 0)));
  // More of the same must not push the page further away.
  return standing && standing < due ? standing : due;
}

/** The part that speaks for the others: the worst, then an urgent one, then the first that may page. */
export function leader(parts: Part[]): Part | undefined {
  const pageOrder = (part: Part): number => part.pageAt?.getTime() ?? Number.MAX_SAFE_INTEGER;
  return parts.toSorted(
    (a, b) =>
      Number(isWorse(b.severity, a.severity)) - Number(isWorse(a.severity, b.severity)) ||
      Number(b.urgent) - Number(a.urgent) ||
      pageOrder(a) - pageOrder(b) ||
      (a.name < b.name ? -1 : 1),
  )[0];
}
