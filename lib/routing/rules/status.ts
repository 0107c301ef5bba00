import { DAY_MS, HOUR_MS } from "@/lib/shared/units";
import type { Evidence, Problem } from "./readings";
import type { Streak } from "./streak";

/** Worst first. */
export const STATUSES = ["rows_at_risk", "stuck", "suspect", "pruner_off", "unchecked", "healthy", "silent"] as const;
export type Status = (typeof STATUSES)[number];

export type Streaks = Partial<Record<Problem, Streak>>;

const SILENT_AFTER_MS = HOUR_MS;
const RETIRED_AFTER_MS = DAY_MS;

export function routeStatus(streaks: Streaks, newest: Evidence[], before: Status): Status {
  const { inflated, short, rows_missing: rowsMissing, ...unknown } = streaks;
  const reading = inflated?.recent.at(-1) ?? inflated?.suspect;
  if (short?.isFiring || rowsMissing?.isFiring) return "rows_at_risk";
  if (inflated?.isFiring) return "stuck";
  if (reading?.isBad) return "suspect";
  const checked = newest.flatMap((evidence) => evidence.checked ?? []);
  if (checked.length > 0 ? checked.some(({ isPrunerOff }) => isPrunerOff) : before === "pruner_off")
    return "pruner_off";
  return !reading || Object.values(unknown).some(({ isFiring }) => isFiring) ? "unchecked" : "healthy";
}

/** When a query or probe that could show stuck segments was last seen. */
export function lastReadingAt({ inflated }: Streaks): number {
  return inflated?.recent.at(-1)?.time ?? 0;
}

/** Old good news is no news, but a problem stays until evidence clears it. */
export function isSilent(readingAt: number, now: number): boolean {
  return now - readingAt > SILENT_AFTER_MS;
}

/** A broker that has been silent for a day while its table was not has probably been replaced. */
export function isRetired(routeReportAt: number, tableReportAt: number): boolean {
  return tableReportAt - routeReportAt > RETIRED_AFTER_MS;
}

export interface RouteStatus {
  status: Status;
  lastReportAt: number;
  lastReadingAt: number;
}

/** The worst of a table's routes. */
export function tableStatus(routes: RouteStatus[], now: number): Status {
  const newest = Math.max(...routes.map(({ lastReportAt }) => lastReportAt));
  const statuses = routes
    .filter(({ lastReportAt }) => !isRetired(lastReportAt, newest))
    .map(({ status, lastReadingAt }) => (status === "healthy" && isSilent(lastReadingAt, now) ? "silent" : status));
  return STATUSES.find((status) => statuses.includes(status)) ?? "silent";
}
