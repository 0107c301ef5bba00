// Joda-Time patterns. Luxon's tokens look alike but differ in width and leniency, which decide whether a query fails.
import { LRUCache } from "lru-cache";
import { type DateTime, Info, type Zone } from "luxon";
import { excerpt, Refused, reject } from "../refusal";
import { dateTimeAt, daysInMonth, fractionMillis, localMillis, type LocalTime } from "./calendar";
import { instantsOf, parseOffset, zoneOf } from "./zones";

type Fields = Partial<LocalTime> & { dayOfYear?: number; afternoon?: boolean; offset?: number; zone?: Zone };
type Part = { shape: RegExp; read: (text: string) => Fields; print: (time: DateTime) => string };

type NumericField = {
  into: keyof LocalTime | "dayOfYear";
  of: (time: DateTime) => number;
  adjust?: (value: number, text: string) => number;
};

const YEAR: NumericField = { into: "year", of: (time) => time.year };
/** Joda's century for two digits moves with the clock; ours is fixed, so that a verdict never changes. */
const SHORT_YEAR: NumericField = {
  into: "year",
  of: (time) => time.year % 100,
  adjust: (year, text) => (text.length === 2 ? year + (year < 47 ? 2000 : 1900) : year),
};
const NUMERIC_FIELDS: Record<string, NumericField> = {
  M: { into: "month", of: (time) => time.month },
  d: { into: "day", of: (time) => time.day },
  D: { into: "dayOfYear", of: (time) => time.ordinal },
  H: { into: "hour", of: (time) => time.hour },
  k: { into: "hour", of: (time) => time.hour || 24, adjust: (hour) => (hour === 24 ? 0 : hour) },
  h: {
    into: "hour",
    of: (time) => time.hour % 12 || 12,
    adjust: (hour) => (hour >= 1 && hour <= 12 ? hour % 12 : NaN),
  },
  K: { into: "hour", of: (time) => time.hour % 12 },
  m: { into: "minute", of: (time) => time.minute },
  s: { into: "second", of: (time) => time.second },
};

const NUMERIC_TOKEN = /^([yYdDHhKkmsS]|MM?$)/;
const TOKEN = /([a-zA-Z])\1*|(?:'[^']*'?)+|[^a-zA-Z']+/g;
const MAX_PATTERN_LENGTH = 200;

function pad(value: number, width: number): string {
  return String(value).padStart(width, "0");
}

/** A number of up to `most` digits, printed with at least `width`. */
function digits(most: number, width: number, field: NumericField): Part {
  const { into, of, adjust = (value) => value } = field;
  return {
    shape: new RegExp(`\\d{1,${most}}`, "y"),
    read: (text) => ({ [into]: adjust(Number(text), text) }),
    print: (time) => pad(of(time), width),
  };
}

function named(kind: "months" | "weekdays", width: number, read: (position: number) => Fields): Part {
  const [short, long] = [Info[kind]("short", { locale: "en-US" }), Info[kind]("long", { locale: "en-US" })];
  return {
    shape: new RegExp([...long, ...short].join("|"), "iy"),
    read: (text) => read(short.findIndex((name) => text.toLowerCase().startsWith(name.toLowerCase())) + 1),
    print: (time) => (width > 3 ? long : short)[(kind === "months" ? time.month : time.weekday) - 1],
  };
}

function offsetPart(width: number): Part {
  if (width > 2) return { shape: /[\w/+-]+/y, read: (id) => ({ zone: zoneOf(id) }), print: (time) => time.zone.name };
  return {
    shape: /Z|[+-]([01]\d|2[0-3])(:?[0-5]\d)?/iy,
    read: (text) => ({ offset: parseOffset(text.toUpperCase()) }),
    print: (time) => time.toFormat(width === 1 ? "ZZZ" : "ZZ"),
  };
}

function textPart(token: string): Part {
  const text = token.startsWith("'") ? token.replace(/'('?)/g, "$1") : token;
  return { shape: new RegExp(text.replace(/\W/g, "\\$&"), "iy"), read: () => ({}), print: () => text };
}

function partOf(token: string, beforeDigits: boolean): Part {
  const width = token.length;
  if (/^[yY]/.test(token)) return digits(beforeDigits ? width : 9, width, width === 2 ? SHORT_YEAR : YEAR);
  if (NUMERIC_TOKEN.test(token) && token[0] !== "S")
    return digits(token[0] === "D" ? 3 : 2, width, NUMERIC_FIELDS[token[0]]);
  switch (token[0]) {
    case "M":
      return named("months", width, (month) => ({ month }));
    case "E":
      return named("weekdays", width, () => ({}));
    case "a":
      return {
        shape: /[ap]m/iy,
        read: (text) => ({ afternoon: /p/i.test(text) }),
        print: (time) => (time.hour < 12 ? "AM" : "PM"),
      };
    case "S":
      return {
        shape: new RegExp(`\\d{1,${width}}`, "y"),
        read: (text) => ({ millisecond: fractionMillis(text) }),
        print: (time) => pad(time.millisecond, 3).padEnd(width, "0").slice(0, width),
      };
    case "Z":
      return offsetPart(width);
  }
  if (/^[GCxwez]/.test(token)) throw new Refused("unknowable", `shufflewatch does not read ${token} in a date pattern`);
  return /^[a-z]/i.test(token) ? reject(`${token} is not allowed in a date pattern`) : textPart(token);
}

const patterns = new LRUCache<string, Part[]>({
  max: 500,
  memoMethod: (pattern) => {
    if (pattern.length > MAX_PATTERN_LENGTH)
      throw new Refused("unreadable", `A date pattern is longer than the limit of ${MAX_PATTERN_LENGTH} characters`);
    const tokens = pattern.match(TOKEN) ?? reject("A date pattern cannot be empty");
    return tokens.map((token, i) => partOf(token, NUMERIC_TOKEN.test(tokens[i + 1] ?? "")));
  },
});

function resolve(text: string, fields: Fields, zone: Zone): bigint {
  const { month = 1, day = 1, hour = 0, minute = 0, second = 0, millisecond = 0, dayOfYear = 1 } = fields;
  const year = fields.year ?? (fields.month || fields.day ? 2000 : 1970);
  const dateExists = month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
  const dayOfYearExists = dayOfYear >= 1 && dayOfYear <= 337 + daysInMonth(year, 2);
  if (!(dateExists && dayOfYearExists && hour < 24 && minute < 60 && second < 60))
    reject(`'${excerpt(text)}' is not a date and time that exists`);
  const hourOfDay = fields.afternoon && hour < 12 ? hour + 12 : hour;
  const local = localMillis({ year, month, day: day + dayOfYear - 1, hour: hourOfDay, minute, second, millisecond });
  if (fields.offset !== undefined) return BigInt(local - fields.offset);
  const [instant] = instantsOf(fields.zone ?? zone, local);
  return BigInt(instant ?? reject(`'${excerpt(text)}' is skipped by a change of clocks in ${zone.name}`));
}

export function parseWithPattern(text: string, pattern: string, zone: Zone): bigint {
  const mismatch = (): never => reject(`'${excerpt(text)}' does not fit the date pattern ${pattern}`);
  const fields: Fields = {};
  let position = 0;
  for (const { shape, read } of patterns.memo(pattern)) {
    shape.lastIndex = position;
    const [found] = shape.exec(text) ?? mismatch();
    Object.assign(fields, read(found));
    position += found.length;
  }
  return position === text.length ? resolve(text, fields, zone) : mismatch();
}

export function printWithPattern(millis: bigint, pattern: string, zone: Zone): string {
  const time = dateTimeAt(millis, zone);
  return patterns
    .memo(pattern)
    .map(({ print }) => print(time))
    .join("");
}

const ISO =
  /^(\d{1,9})(?:-(\d\d?)(?:-(\d\d?))?)?(?:T(?:(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:[.,](\d{1,9}))?)?)?)?(Z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?)?$/i;

/** An ISO date with an optional time, which a format without a pattern takes. */
export function parseIso(text: string, zone: Zone): bigint {
  const match = ISO.exec(text) ?? reject(`'${excerpt(text)}' is not an ISO 8601 date or time`);
  const [year, month, day, hour, minute, second] = match
    .slice(1, 7)
    .map((field) => (field ? Number(field) : undefined));
  const offset = match[8] ? parseOffset(match[8].toUpperCase()) : undefined;
  return resolve(text, { year, month, day, hour, minute, second, millisecond: fractionMillis(match[7]), offset }, zone);
}
