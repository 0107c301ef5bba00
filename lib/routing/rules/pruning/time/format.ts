import type { Zone } from "luxon";
import { parseDecimalAsLong, wrap } from "../java";
import { excerpt, reject } from "../refusal";
import { parseIso, parseWithPattern, printWithPattern } from "./joda";
import { parseTimestamp } from "./timestamp";
import { fromMillis, timeUnit, type TimeUnit, toMillis } from "./units";
import { UTC, zoneOrGmt } from "./zones";

/** How a column's values stand for times: Pinot's `DateTimeFormatSpec`. */
export type TimeFormat = {
  kind: "EPOCH" | "TIMESTAMP" | "SIMPLE_DATE_FORMAT";
  unit: TimeUnit;
  toMillis: (value: bigint | string) => bigint;
  fromMillis: (millis: bigint) => bigint | string;
};

function epochFormat(unitName = "MILLISECONDS", sizeText = "1"): TimeFormat {
  const unit = timeUnit(unitName);
  const size = /^0*[1-9]\d{0,8}$/.test(sizeText)
    ? BigInt(sizeText)
    : reject(`${excerpt(sizeText)} is not a positive number of units`);
  const countOf = (text: string): bigint =>
    parseDecimalAsLong(text) ??
    reject(`'${excerpt(text)}' is not a number, and the time column counts ${unit.toLowerCase()}`);
  return {
    kind: "EPOCH",
    unit,
    toMillis: (value) => toMillis(wrap((typeof value === "string" ? countOf(value) : value) * size), unit),
    fromMillis: (millis) => fromMillis(millis, unit) / size,
  };
}

function timestampFormat(zone: Zone): TimeFormat {
  return {
    kind: "TIMESTAMP",
    unit: "MILLISECONDS",
    toMillis: (value) => (typeof value === "string" ? parseTimestamp(value, zone) : value),
    fromMillis: (millis) => millis,
  };
}

function dateFormat(patternAndZone: string | undefined, zoneId?: string): TimeFormat {
  const zoned = zoneId === undefined ? / tz *\(([^()]+)\) *$/.exec(patternAndZone ?? "") : null;
  const pattern = zoned ? patternAndZone?.slice(0, zoned.index).trim() : patternAndZone;
  const zone = zoneOrGmt(zoneId ?? zoned?.[1].trim() ?? "UTC");
  return {
    kind: "SIMPLE_DATE_FORMAT",
    unit: "MILLISECONDS",
    toMillis: (value) => (pattern ? parseWithPattern(String(value), pattern, zone) : parseIso(String(value), zone)),
    fromMillis: (millis) =>
      pattern ? printWithPattern(millis, pattern, zone) : printWithPattern(millis, "yyyy-MM-dd'T'HH:mm:ss'Z'", UTC),
  };
}

/** Reads `1:DAYS:EPOCH` and `EPOCH|DAYS|1` alike. Timestamps without an offset are in `brokerZone`. */
export function parseTimeFormat(format: string, brokerZone: Zone): TimeFormat {
  if (/^\d/.test(format)) {
    const [size, unit, kind, ...pattern] = format.split(":");
    if (kind === "EPOCH") return epochFormat(unit, size);
    if (kind === "TIMESTAMP") return timestampFormat(brokerZone);
    if (kind === "SIMPLE_DATE_FORMAT") return dateFormat(pattern.join(":"));
  } else {
    const [kind, second, third] = format.split("|").filter(Boolean);
    if (kind === "EPOCH") return epochFormat(second, third);
    if (kind === "TIMESTAMP") return timestampFormat(brokerZone);
    if (kind === "SIMPLE_DATE_FORMAT") return dateFormat(second, third);
  }
  return reject(
    `'${excerpt(format)}' is not a time format, such as 1:MILLISECONDS:EPOCH or SIMPLE_DATE_FORMAT|yyyy-MM-dd`,
  );
}
