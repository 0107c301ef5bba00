// Pinot's TimePredicateFilterOptimizer: turns a predicate on one of three time functions into a range on its column.
import { LONG_MAX, LONG_MIN, parseInteger, saturate, wrap } from "../java";
import { excerpt, reject, unlessRefused } from "../refusal";
import type { Table } from "../schema";
import { type Call, type Expression, type Value, valueToSql } from "../sql/expression";
import { calendarUnit, startOf, startOfNext } from "../time/calendar";
import { parseTimeFormat, type TimeFormat } from "../time/format";
import { fromMillis, granularityMillis, isValidTime, timeUnit, toMillis } from "../time/units";
import { asRange, type Bound, type Equality, type Predicate, type Range } from "./filter";

export function unwrapTimeFunction(predicate: Predicate, { zone, rewritesDateTrunc }: Table): Predicate {
  const { subject } = predicate;
  if (subject.kind !== "call" || (predicate.op !== "range" && predicate.op !== "equals")) return predicate;
  if (subject.name === "datetrunc") return rewritesDateTrunc ? unwrapDateTrunc(predicate, subject) : predicate;

  if (subject.name === "timeconvert") {
    const [from, to] = textArguments(subject, 3).map((unit) => `EPOCH|${unit.toUpperCase()}`);
    if (from === to) return { ...predicate, subject: subject.args[0] };
    return (
      unlessRefused(() =>
        unwrapConversion(predicate, subject, parseTimeFormat(from, zone), parseTimeFormat(to, zone), 1n),
      ) ?? predicate
    );
  }
  if (subject.name === "datetimeconvert" && subject.args.length !== 5) {
    const [from, to, granularity] = textArguments(subject, 4);
    if (to.includes("SIMPLE_DATE_FORMAT")) return predicate;
    const unwrap = (): Range =>
      unwrapConversion(
        predicate,
        subject,
        parseTimeFormat(from, zone),
        parseTimeFormat(to, zone),
        granularityMillis(granularity),
      );
    return unlessRefused(unwrap) ?? predicate;
  }
  return predicate;
}

function textOf(argument: Expression | undefined, { written }: Call): string {
  if (argument?.kind === "literal" && typeof argument.value === "string") return argument.value;
  return reject(`${written} takes its units and formats as text in single quotes`);
}

function textArguments(conversion: Call, count: number): string[] {
  if (conversion.args.length !== count) reject(`${conversion.written} takes ${count} arguments`);
  return conversion.args.slice(1).map((argument) => textOf(argument, conversion));
}

function integerOf(value: Value): bigint {
  const integer = typeof value === "string" ? parseInteger(value) : value;
  return typeof integer === "bigint"
    ? integer
    : reject(`A time function is compared with ${excerpt(valueToSql(value))}, which is not an integer`);
}

/** The bounds of a rewritten range are text, so no later step takes them for numbers. */
function textBound(value: bigint | string, inclusive: boolean): Bound {
  return { value: String(value), inclusive };
}

function unwrapConversion(
  predicate: Range | Equality,
  conversion: Call,
  input: TimeFormat,
  output: TimeFormat,
  step: bigint,
): Range {
  const convert = ({ value, inclusive }: Bound, isLower: boolean): Bound => {
    const edge = output.toMillis(wrap(integerOf(value) + (inclusive === isLower ? 0n : 1n)));
    const millis = ((edge + step - 1n) / step) * step;
    if (!isValidTime(millis)) reject("The bound is outside the years 1971 to 2071");
    const converted = input.fromMillis(millis);
    return textBound(converted, (input.toMillis(converted) === millis) === isLower);
  };
  const { lower, upper } = asRange(predicate);
  return {
    op: "range",
    subject: conversion.args[0],
    lower: lower && convert(lower, true),
    upper: upper && convert(upper, false),
  };
}

function unwrapDateTrunc(predicate: Range | Equality, truncation: Call): Predicate {
  const [unitArgument, subject = reject("dateTrunc takes a unit and a time"), ...rest] = truncation.args;
  const [inputName = "MILLISECONDS", zone = "UTC", outputName] = rest.map((argument) => textOf(argument, truncation));
  if (zone !== "UTC") return predicate;
  const unit = calendarUnit(textOf(unitArgument, truncation));
  const input = timeUnit(inputName);
  const range = (low: bigint, lowIn: boolean, high: bigint, highIn: boolean): Range => ({
    op: "range",
    subject,
    lower: textBound(fromMillis(saturate(low), input), lowIn),
    upper: textBound(fromMillis(saturate(high), input), highIn),
  });
  const { lower, upper } = asRange(predicate);

  // The function itself answers in its input's unit unless told otherwise, and its buckets have their true lengths.
  const endOfBucket = (bound: Bound, before: boolean): bigint =>
    startOfNext(unit, toMillis(integerOf(bound.value), timeUnit(outputName ?? inputName)) - (before ? 1n : 0n));
  const intended = unlessRefused(() =>
    range(
      lower ? endOfBucket(lower, lower.inclusive) : 0n,
      true,
      upper ? endOfBucket(upper, !upper.inclusive) : LONG_MAX,
      false,
    ),
  );

  // The broker assumes milliseconds, and takes every bucket to be as long as the one that ends first after the epoch.
  const millisOf = ({ value }: Bound): bigint => toMillis(integerOf(value), timeUnit(outputName ?? "MILLISECONDS"));
  const isAligned = (bound: Bound): boolean => startOf(unit, millisOf(bound)) === millisOf(bound);
  const lastOf = (bound: Bound): bigint => wrap(startOf(unit, millisOf(bound)) + startOfNext(unit, 0n) - 1n);
  let rewritten: Range = { op: "range", subject, lower: textBound(LONG_MAX, true), upper: textBound(LONG_MIN, true) };
  if (lower && upper) {
    if (predicate.op === "range" || isAligned(lower)) rewritten = range(millisOf(lower), true, lastOf(upper), true);
  } else if (lower) {
    rewritten =
      lower.inclusive && isAligned(lower)
        ? range(millisOf(lower), true, LONG_MAX, true)
        : range(lastOf(lower), false, LONG_MAX, true);
  } else if (upper) {
    rewritten =
      !upper.inclusive && isAligned(upper)
        ? range(LONG_MIN, true, millisOf(upper), false)
        : range(LONG_MIN, true, lastOf(upper), true);
  }
  return { ...rewritten, intended };
}
