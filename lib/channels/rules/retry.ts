import { MINUTE_MS } from "@/lib/shared/units";
import type { Kind } from "./model";

const FIRST_RETRY_MS = 2_000;
const MAX_RETRY_MS = 5 * MINUTE_MS;
const MAX_RETRY_AFTER_MS = 60 * MINUTE_MS;
export const GIVE_UP_AFTER_MS = 3 * 24 * 60 * MINUTE_MS;
/** Short, so that a receiver which has recovered is soon found out. */
const MAX_PAUSE_MS = 30_000;
/** Slack takes one message a second, and PagerDuty 120 events a minute, of which a delivery may need two. */
const PACE_MS: Record<Kind, number> = { webhook: 0, alertmanager: 0, slack: 1000, pagerduty: 1000 };

/** `refused`: the same message can never succeed. `gone`: no message can. */
export type Outcome = "delivered" | "retry" | "refused" | "gone";

/** `status` is null when no answer came. */
export function outcomeOf(kind: Kind, status: number | null): Outcome {
  if (status === null) return "retry";
  if (status >= 200 && status < 300) return "delivered";
  if (kind === "webhook") return status === 410 ? "gone" : "retry";
  // Slack gives each lasting fault a 4xx of its own. The other two use 400; any other status is a proxy's, and may pass.
  const isRefusal =
    kind === "slack" ? status >= 400 && status < 500 && status !== 408 && status !== 429 : status === 400;
  return isRefusal ? "refused" : "retry";
}

/** The wait after this many failures. `jitter` is a random number from 0 to 1. */
export function backoffMs(failures: number, jitter: number): number {
  return Math.round(Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), MAX_RETRY_MS) * (1 - jitter / 4));
}

/** Reads `Retry-After`, in seconds or as a date. */
export function retryAfterMs(header: string | undefined, now: Date): number {
  if (!header) return 0;
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now.getTime();
  return wait > 0 ? Math.min(wait, MAX_RETRY_AFTER_MS) : 0;
}

/** How long the whole channel rests after an attempt, given how many had failed in a row before it. */
export function pauseMs(kind: Kind, attempt: { outcome: Outcome; retryAfterMs: number }, failures: number): number {
  if (attempt.outcome !== "retry") return PACE_MS[kind];
  return Math.max(attempt.retryAfterMs, Math.min(1000 * (failures + 1), MAX_PAUSE_MS));
}
