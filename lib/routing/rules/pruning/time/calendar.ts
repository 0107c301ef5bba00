import { DateTime, type DateTimeUnit, type Zone } from "luxon";
import { excerpt, reject } from "../refusal";
import { toCalendarMillis, UTC } from "./zones";

export type LocalTime = {
  year: number;
  month: number;
  day: number;
  hour: number;
  minute: number;
  second: number;
  millisecond: number;
};

/** The time as if it were UTC. Fields past their range carry over. */
export function localMillis({ year, month, day, hour, minute, second, millisecond }: LocalTime): number {
  // Date.UTC would read the years 0 to 99 as 1900 to 1999.
  const midnight = new Date(0).setUTCFullYear(year, month - 1, day);
  return toCalendarMillis(midnight + ((hour * 60 + minute) * 60 + second) * 1000 + millisecond);
}

export function daysInMonth(year: number, month: number): number {
  return new Date(new Date(0).setUTCFullYear(year, month, 0)).getUTCDate();
}

/** The milliseconds in the digits after a decimal point. */
export function fractionMillis(digits = ""): number {
  return Number(digits.padEnd(3, "0").slice(0, 3));
}

export function dateTimeAt(millis: bigint, zone: Zone = UTC): DateTime {
  return DateTime.fromMillis(toCalendarMillis(millis), { zone, locale: "en-US" });
}

const FIXED_LENGTHS: Partial<Record<DateTimeUnit, bigint>> = {
  millisecond: 1n,
  second: 1000n,
  minute: 60_000n,
  hour: 3_600_000n,
  day: 86_400_000n,
};

export function calendarUnit(name: string): DateTimeUnit {
  const unit = name.toLowerCase();
  if (/^(millisecond|second|minute|hour|day|week|month|quarter|year)$/.test(unit)) return unit as DateTimeUnit;
  return reject(`'${excerpt(name)}' is not a unit of the calendar, such as 'DAY'`);
}

export function startOf(unit: DateTimeUnit, millis: bigint, zone: Zone = UTC): bigint {
  const length = zone === UTC ? FIXED_LENGTHS[unit] : undefined;
  if (length) return millis - (((millis % length) + length) % length);
  return BigInt(dateTimeAt(millis, zone).startOf(unit).toMillis());
}

export function addUnits(unit: DateTimeUnit, amount: bigint, millis: bigint): bigint {
  const length = FIXED_LENGTHS[unit];
  if (length) return millis + amount * length;
  return BigInt(
    toCalendarMillis(
      dateTimeAt(millis)
        .plus({ [unit]: Number(amount) })
        .toMillis(),
    ),
  );
}

export function startOfNext(unit: DateTimeUnit, millis: bigint): bigint {
  return addUnits(unit, 1n, startOf(unit, millis));
}
