import { grouped } from "@/lib/shared/counts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/shared/units";

export { plural } from "@/lib/shared/counts";

export type Instant = string | number | Date;

const LOCALE = "en-US";
export const NO_VALUE = "—";

const compactCounts = new Intl.NumberFormat(LOCALE, { notation: "compact", maximumFractionDigits: 1 });
const signedCounts = new Intl.NumberFormat(LOCALE, { signDisplay: "exceptZero" });
const TIME_PARTS = {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
  timeZoneName: "short",
} as const;
const timesThisYear = new Intl.DateTimeFormat(LOCALE, TIME_PARTS);
const timesWithYear = new Intl.DateTimeFormat(LOCALE, { ...TIME_PARTS, year: "numeric" });

/** 1,234,567. A decimal string stays exact, however long. */
export function formatCount(value: number | bigint | string | null | undefined): string {
  if (value === null || value === undefined) return NO_VALUE;
  return grouped(typeof value === "string" ? BigInt(value) : value);
}

/** 1.2M, for axes. */
export function formatCompact(value: number): string {
  return compactCounts.format(value);
}

/** +576 or -12: observed less expected, exactly. */
export function formatDifference(expected: number | string, observed: number | string): string {
  return signedCounts.format(BigInt(observed) - BigInt(expected));
}

/** 6.33× */
export function formatRatio(value: number | null | undefined): string {
  return value === null || value === undefined ? NO_VALUE : `${grouped(value)}×`;
}

/** 1,048,577 B: every digit, since one byte is the difference between sound and corrupt. */
export function formatBytes(bytes: string | number | bigint | null | undefined): string {
  return bytes === null || bytes === undefined ? NO_VALUE : `${formatCount(bytes)}\u00a0B`;
}

const SIZE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

/** 1.5 GiB: rounded, for sizes that are not compared. */
export function formatSize(bytes: string | number | bigint | null | undefined): string {
  if (bytes === null || bytes === undefined) return NO_VALUE;
  const size = Number(bytes);
  const power = Math.floor(Math.log2(Math.max(1, Math.abs(size))) / 10);
  return `${grouped(Number((size / 1024 ** power).toFixed(1)))}\u00a0${SIZE_UNITS[power]}`;
}

/** Jan 2, 17:54:37 UTC, in the browser's zone, with the year unless it is this one. */
export function formatTime(instant: Instant | null | undefined): string {
  if (instant === null || instant === undefined) return NO_VALUE;
  const date = new Date(instant);
  // Evidence can hold numbers far outside the range of dates.
  if (Number.isNaN(date.getTime())) return String(instant);
  return (date.getFullYear() === new Date().getFullYear() ? timesThisYear : timesWithYear).format(date);
}

/** The short name of the browser's zone at an instant. */
export function zoneName(instant: Instant): string {
  return timesThisYear.formatToParts(new Date(instant)).find(({ type }) => type === "timeZoneName")?.value ?? "";
}

const DURATION_UNITS = [
  { name: "d", ms: DAY_MS },
  { name: "h", ms: HOUR_MS },
  { name: "min", ms: MINUTE_MS },
];

/** 45 s, 12 min, 3 h, 2 d: the largest whole unit. */
export function formatDuration(ms: number): string {
  const unit = DURATION_UNITS.find((candidate) => ms >= candidate.ms) ?? { name: "s", ms: 1000 };
  return `${formatCount(Math.floor(ms / unit.ms))}\u00a0${unit.name}`;
}

/** "12 min ago", "in 2 h" or "just now". */
export function formatAge(instant: Instant, now: number): string {
  const age = now - new Date(instant).getTime();
  if (Math.abs(age) < 60_000) return "just now";
  return age > 0 ? `${formatDuration(age)} ago` : `in ${formatDuration(-age)}`;
}
