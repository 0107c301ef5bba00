import { DateTime, type DateTimeUnit } from "luxon";

const UNITS: Record<string, DateTimeUnit> = {
  s: "second",
  m: "minute",
  h: "hour",
  d: "day",
  w: "week",
  M: "month",
  y: "year",
};

const RELATIVE = /^now(?:([+-]\d{1,6})([smhdwMy]))?(?:\/([smhdwMy]))?$/;

/** Reads a time as Grafana writes it: `now`, `now-6h`, or `now-1d/d` for that edge of the whole UTC day. */
export function resolveRelativeTime(text: string, now: number, edge: "start" | "end"): number | undefined {
  const match = RELATIVE.exec(text);
  if (!match) return undefined;
  const [, amount, unit, rounding] = match;
  const time = DateTime.fromMillis(now, { zone: "utc" }).plus(unit ? { [UNITS[unit]]: Number(amount) } : {});
  if (!rounding) return time.toMillis();
  return (edge === "start" ? time.startOf(UNITS[rounding]) : time.endOf(UNITS[rounding])).toMillis();
}
