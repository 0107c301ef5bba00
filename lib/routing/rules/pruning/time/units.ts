import { saturate } from "../java";
import { excerpt, reject } from "../refusal";

const NANOS = {
  NANOSECONDS: 1n,
  MICROSECONDS: 1_000n,
  MILLISECONDS: 1_000_000n,
  SECONDS: 1_000_000_000n,
  MINUTES: 60_000_000_000n,
  HOURS: 3_600_000_000_000n,
  DAYS: 86_400_000_000_000n,
};

export type TimeUnit = keyof typeof NANOS;

export const TIME_UNITS = Object.keys(NANOS) as TimeUnit[];

export function isTimeUnit(name: string): name is TimeUnit {
  return Object.hasOwn(NANOS, name);
}

export function timeUnit(name: string): TimeUnit {
  const unit = name.toUpperCase();
  return isTimeUnit(unit) ? unit : reject(`${excerpt(name)} is not a time unit`);
}

/** Java's `TimeUnit.convert`: it truncates, and saturates at 64 bits. */
function convertTime(value: bigint, from: TimeUnit, to: TimeUnit): bigint {
  return from === to ? value : saturate((value * NANOS[from]) / NANOS[to]);
}

export function toMillis(value: bigint, unit: TimeUnit): bigint {
  return convertTime(value, unit, "MILLISECONDS");
}

export function fromMillis(millis: bigint, unit: TimeUnit): bigint {
  return convertTime(millis, "MILLISECONDS", unit);
}

/** The years 1971 to 2071, outside which Pinot does not believe a time. */
export const VALID_MILLIS = { min: BigInt(Date.UTC(1971, 0)), max: BigInt(Date.UTC(2071, 0)) };

export function isValidTime(millis: bigint): boolean {
  return millis >= VALID_MILLIS.min && millis <= VALID_MILLIS.max;
}

const DURATION =
  /^([+-]?)P(?=.)(?:([+-]?\d{1,19})D)?(?:T(?=.)(?:([+-]?\d{1,19})H)?(?:([+-]?\d{1,19})M)?(?:([+-]?\d{1,19})(?:[.,](\d{0,9}))?S)?)?$/i;

/** A `java.time.Duration`, which has no weeks, months or years. */
export function durationMillis(text: string): bigint {
  const [, sign, days = "0", hours = "0", minutes = "0", seconds = "0", fraction = ""] =
    DURATION.exec(text) ??
    reject(`'${excerpt(text)}' is not a duration in days, hours, minutes and seconds, such as 'P1DT2H'`);
  const part = BigInt(fraction.padEnd(3, "0").slice(0, 3)) * (seconds.startsWith("-") ? -1n : 1n);
  const millis =
    (((BigInt(days) * 24n + BigInt(hours)) * 60n + BigInt(minutes)) * 60n + BigInt(seconds)) * 1000n + part;
  return sign === "-" ? -millis : millis;
}

/** A granularity such as `15:MINUTES` or `MINUTES|15`. */
export function granularityMillis(text: string): bigint {
  const parts = (/^(?<size>\d{1,9}):(?<unit>\w+)$/.exec(text) ?? /^(?<unit>\w+)(?:\|(?<size>\d{1,9}))?$/.exec(text))
    ?.groups;
  const millis = parts && toMillis(BigInt(parts.size ?? 1), timeUnit(parts.unit));
  return millis || reject(`'${excerpt(text)}' is not a granularity of a millisecond or more`);
}
