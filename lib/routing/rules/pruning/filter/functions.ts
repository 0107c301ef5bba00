// The scalar functions that people put in time filters, as the broker evaluates them when every argument is a literal.
import type { DateTime, Zone } from "luxon";
import { INT_RANGE, parseDouble, parseInteger, saturate, truncateToLong, wrap } from "../java";
import { excerpt, reject, unlessRefused } from "../refusal";
import { type Value, valueToSql } from "../sql/expression";
import { addUnits, calendarUnit, dateTimeAt, startOf } from "../time/calendar";
import { parseTimeFormat } from "../time/format";
import { parseIso, parseWithPattern, printWithPattern } from "../time/joda";
import { parseTimestamp } from "../time/timestamp";
import { durationMillis, fromMillis, granularityMillis, timeUnit, toMillis } from "../time/units";
import { UTC, zoneOf } from "../time/zones";

export type Broker = { zone: Zone; now: () => bigint };

type Argument = NonNullable<Value>;
/** Gives undefined for a case that is not modelled. */
type Evaluate = (args: Argument[], broker: Broker) => Value | undefined;

const FUNCTIONS = new Map<string, Evaluate>();

function define(names: string, arities: (number | "any")[], evaluate: Evaluate): void {
  for (const name of names.toLowerCase().split(" "))
    for (const arity of arities) FUNCTIONS.set(`${name}/${arity}`, evaluate);
}

/** Undefined when the function is not one that we evaluate. */
export function evaluate(name: string, args: Value[], broker: Broker): Value | undefined {
  const evaluator = FUNCTIONS.get(`${name}/${args.length}`) ?? FUNCTIONS.get(`${name}/any`);
  return args.every((value) => value !== null) ? evaluator?.(args, broker) : undefined;
}

function notANumber(value: Argument): never {
  return reject(`${excerpt(valueToSql(value))} is not a number`);
}

function long(value: Argument): bigint {
  if (typeof value === "string") return parseInteger(value.trim()) ?? notANumber(value);
  return typeof value === "number" ? truncateToLong(value) : BigInt(value);
}

function double(value: Argument): number {
  return typeof value === "string" ? (parseDouble(value) ?? notANumber(value)) : Number(value);
}

function divisor(value: Argument): bigint {
  return long(value) || reject("The filter divides by zero");
}

function timestamp(value: Argument, zone: Zone): bigint {
  return typeof value === "string" ? parseTimestamp(value.trim(), zone) : long(value);
}

function zoneArgument(id: Argument | undefined): Zone {
  return id === undefined ? UTC : zoneOf(String(id));
}

function arithmetic(
  names: string,
  exact: (a: bigint, b: bigint) => bigint,
  inexact: (a: number, b: number) => number,
): void {
  define(names, [2], ([a, b]) =>
    typeof a === "bigint" && typeof b === "bigint" ? wrap(exact(a, b)) : inexact(double(a), double(b)),
  );
}

arithmetic(
  "plus add",
  (a, b) => a + b,
  (a, b) => a + b,
);
arithmetic(
  "minus sub",
  (a, b) => a - b,
  (a, b) => a - b,
);
arithmetic(
  "times mult",
  (a, b) => a * b,
  (a, b) => a * b,
);
arithmetic(
  "mod",
  (a, b) => a % divisor(b),
  (a, b) => a % b,
);
arithmetic("least", (a, b) => (a < b ? a : b), Math.min);
arithmetic("greatest", (a, b) => (a > b ? a : b), Math.max);
define("divide div", [2], ([a, b]) => double(a) / double(b));
define("intDiv", [2], ([a, b]) => truncateToLong(Math.floor(double(a) / double(b))));
define("abs", [1], ([value]) =>
  typeof value === "bigint" ? wrap(value < 0n ? -value : value) : Math.abs(double(value)));
define("floor", [1], ([value]) => Math.floor(double(value)));
define("ceil ceiling", [1], ([value]) => Math.ceil(double(value)));
define("pow power", [2], ([base, exponent]) => double(base) ** double(exponent));
define("round", [2], ([value, step]) => (long(value) / divisor(step)) * long(step));

/** Values of one type are compared as they are, and a mixed pair as numbers. */
function compare(a: Argument, b: Argument): number {
  const [left, right] = typeof a === typeof b ? [a, b] : [double(a), double(b)];
  return Number(left > right) - Number(left < right);
}

define("equals", [2], ([a, b]) => compare(a, b) === 0);
define("notEquals", [2], ([a, b]) => compare(a, b) !== 0);
define("lessThan", [2], ([a, b]) => compare(a, b) < 0);
define("lessThanOrEqual", [2], ([a, b]) => compare(a, b) <= 0);
define("greaterThan", [2], ([a, b]) => compare(a, b) > 0);
define("greaterThanOrEqual", [2], ([a, b]) => compare(a, b) >= 0);
define("between", [3], ([value, low, high]) => compare(value, low) >= 0 && compare(value, high) <= 0);
define("coalesce", ["any"], ([first]) => first);
define("case", ["any"], (args) => {
  const chosen = args.findIndex((value, i) => i % 2 === 0 && i < args.length - 1 && value === true);
  return chosen < 0 ? args.at(-1) : args[chosen + 1];
});
define("isNull", [1], () => false);
define("isNotNull", [1], () => true);

// Java prints a double differently, so text made from one is not modelled.
define("concat", [2, 3], (args) =>
  args.some((value) => typeof value === "number") ? undefined : args.slice(0, 2).join(String(args[2] ?? "")));

define("cast", [2], ([value, type], { zone }) => {
  switch (type) {
    case "TIMESTAMP":
      return timestamp(value, zone);
    case "LONG":
    case "BIGINT":
      return unlessRefused(() => timestamp(value, zone)) ?? truncateToLong(double(value));
    case "INT":
    case "INTEGER":
      return typeof value === "bigint" ? BigInt.asIntN(32, value) : saturate(truncateToLong(double(value)), INT_RANGE);
    case "DOUBLE":
      return double(value);
    case "STRING":
    case "VARCHAR":
      return typeof value === "number" ? undefined : String(value);
    default:
      return undefined;
  }
});

define("now", [0], (_, { now }) => now());
define("ago", [1], ([duration], { now }) => wrap(now() - durationMillis(String(duration))));

for (const unit of ["SECONDS", "MINUTES", "HOURS", "DAYS"] as const) {
  define(`toEpoch${unit}`, [1], ([millis]) => fromMillis(long(millis), unit));
  define(`toEpoch${unit}Bucket`, [2], ([millis, size]) => fromMillis(long(millis), unit) / divisor(size));
  define(
    `toEpoch${unit}Rounded`,
    [2],
    ([millis, step]) => (fromMillis(long(millis), unit) / divisor(step)) * long(step),
  );
  define(`fromEpoch${unit}`, [1], ([count]) => toMillis(long(count), unit));
  define(`fromEpoch${unit}Bucket`, [2], ([count, size]) => toMillis(wrap(long(count) * long(size)), unit));
}

define("toTimestamp", [1], ([millis]) => long(millis));
define("fromTimestamp", [1], ([value], { zone }) => timestamp(value, zone));
define("fromIso8601", [1], ([text]) => parseIso(String(text), UTC));
define("toIso8601", [1], ([millis]) => dateTimeAt(long(millis)).toISO({ suppressMilliseconds: true }));
define("toDateTime", [2, 3], ([millis, pattern, zone]) =>
  printWithPattern(long(millis), String(pattern), zoneArgument(zone)));
define("fromDateTime", [2, 3, 4], ([text, pattern, zone, fallback]) => {
  const parse = (): bigint => parseWithPattern(String(text), String(pattern), zoneArgument(zone));
  return fallback === undefined ? parse() : (unlessRefused(parse) ?? long(fallback));
});

define("timestampAdd dateAdd", [3], ([unit, amount, millis]) =>
  wrap(addUnits(calendarUnit(String(unit)), long(amount), long(millis))));
define("dateTrunc", [2, 3, 4, 5], ([unit, value, input = "MILLISECONDS", zone, output = input]) => {
  const millis = toMillis(long(value), timeUnit(String(input)));
  return fromMillis(startOf(calendarUnit(String(unit)), millis, zoneArgument(zone)), timeUnit(String(output)));
});
define("dateTimeConvert", [4], ([value, input, output, granularity], { zone }) => {
  const millis = parseTimeFormat(String(input), zone).toMillis(typeof value === "string" ? value : long(value));
  const [format, step] = [parseTimeFormat(String(output), zone), granularityMillis(String(granularity))];
  // Dates are rounded on the calendar of their own zone, which agrees with plain rounding only in UTC, by single units.
  const isPlain =
    format.kind !== "SIMPLE_DATE_FORMAT" || (/^1:/.test(String(granularity)) && !/tz *\(|\|.*\|/.test(String(output)));
  return isPlain ? format.fromMillis((millis / step) * step) : undefined;
});

function calendarField(names: string, field: (time: DateTime) => number): void {
  define(names, [1, 2], ([millis, zone]) => BigInt(field(dateTimeAt(long(millis), zoneArgument(zone)))));
}

calendarField("year", (time) => time.year);
calendarField("quarter", (time) => time.quarter);
calendarField("month monthOfYear", (time) => time.month);
calendarField("week weekOfYear", (time) => time.weekNumber);
calendarField("day dayOfMonth", (time) => time.day);
calendarField("dayOfYear doy", (time) => time.ordinal);
calendarField("dayOfWeek dow", (time) => time.weekday);
calendarField("hour", (time) => time.hour);
calendarField("minute", (time) => time.minute);
calendarField("second", (time) => time.second);
