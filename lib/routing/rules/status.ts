import type { Evidence, Problem } from "./readings";
import type { Streak } from "./streak";

/** Worst first. */
export const STATUSES = ["rows_at_risk", "stuck", "suspect", "pruner_off", "unchecked", "healthy", "silent"] as const;
export type Status = (typeof STATUSES)[number];

export type Streaks = Partial<Record<Problem, Streak>>;

const SILENT_AFTER_MS = 3_600_000;
const RETIRED_AFTER_MS = 24 * 3_600_000;

export function routeStatus(streaks: Streaks, newest: Evidence[]): Status {
  const { inflated, short, rows_missing: rowsMissing, ...unknown } = streaks;
  if (short?.isFiring || rowsMissing?.isFiring) return "rows_at_risk";
  if (inflated?.isFiring) return "stuck";
  if (inflated?.recent.at(-1)?.isBad) return "suspect";
  if (newest.some(({ isPrunerOff }) => isPrunerOff)) return "pruner_off";
  return !inflated || Object.values(unknown).some(({ isFiring }) => isFiring) ? "unchecked" : "healthy";
}

/** A broker that has been silent for a day while its table was not has probably been replaced. */
export function isRetired(routeReportAt: number, tableReportAt: number): boolean {
  return tableReportAt - routeReportAt > RETIRED_AFTER_MS;
}

/** The worst of a table's routes. Old good news is no news, but a problem stays until evidence clears it. */
export function tableStatus(routes: { status: Status; lastReportAt: number }[], now: number): Status {
  const newest = Math.max(...routes.map(({ lastReportAt }) => lastReportAt));
  const statuses = routes
    .filter(({ lastReportAt }) => !isRetired(lastReportAt, newest))
    .map(({ status, lastReportAt }) =>
      status === "healthy" && now - lastReportAt > SILENT_AFTER_MS ? "silent" : status,
    );
  return STATUSES.find((status) => statuses.includes(status)) ?? "silent";
}
