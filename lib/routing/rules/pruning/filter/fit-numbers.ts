// Pinot's NumericalFilterOptimizer: fits a number to the INT or LONG column that it is compared with.
import { INT_RANGE, type IntegerRange, LONG_RANGE, saturate } from "../java";
import { reject } from "../refusal";
import type { Table } from "../schema";
import type { Expression, Value } from "../sql/expression";
import { type Bound, constant, type Filter, type Predicate } from "./filter";

export const INTEGER_TYPES = new Map<Value | undefined, IntegerRange>([
  ["INT", INT_RANGE],
  ["INTEGER", INT_RANGE],
  ["LONG", LONG_RANGE],
  ["BIGINT", LONG_RANGE],
]);

function dataTypeOf(subject: Expression, table: Table): Value | undefined {
  if (subject.kind === "column") return table.dataTypes.get(subject.name);
  return subject.kind === "call" && subject.name === "cast" && subject.args[1]?.kind === "literal"
    ? subject.args[1].value
    : undefined;
}

function isNumber(value: Value): value is bigint | number {
  if (typeof value === "number" && !Number.isFinite(value))
    reject("The filter compares with a number that is not finite");
  return typeof value === "bigint" || typeof value === "number";
}

function rounded(value: bigint | number, round: (value: number) => number): bigint {
  return typeof value === "bigint" ? value : BigInt(round(value));
}

/** BETWEEN keeps both ends inclusive, and rounds them inwards. */
function roundInwards(bound: Bound, round: (value: number) => number, type: IntegerRange): Bound {
  return isNumber(bound.value) ? { value: saturate(rounded(bound.value, round), type), inclusive: true } : bound;
}

export function fitNumbers(predicate: Predicate, table: Table): Filter {
  const { subject } = predicate;
  const type = INTEGER_TYPES.get(dataTypeOf(subject, table));
  if (!type || predicate.op === "in") return predicate;

  if (predicate.op !== "range") {
    if (!isNumber(predicate.value)) return predicate;
    const value = saturate(rounded(predicate.value, Math.trunc), type);
    return value < predicate.value || value > predicate.value
      ? constant(predicate.op === "differs")
      : { op: predicate.op, subject, value };
  }

  const { lower, upper } = predicate;
  if (lower && isNumber(lower.value) && lower.value > type.max) return constant(false);
  if (upper && isNumber(upper.value) && upper.value < type.min) return constant(false);
  if (lower && upper)
    return {
      op: "range",
      subject,
      lower: roundInwards(lower, Math.ceil, type),
      upper: roundInwards(upper, Math.floor, type),
    };

  const bound = lower ?? upper;
  if (!bound || !isNumber(bound.value)) return predicate;
  if (bound.value > type.max || bound.value < type.min) return constant(true);
  if (typeof bound.value === "bigint") return predicate;
  // A lone bound is cut towards zero and its operator makes up for it: `>= 5.5` becomes `> 5`.
  const value = rounded(bound.value, Math.trunc);
  const inclusive = Number.isInteger(bound.value) ? bound.inclusive : value > bound.value === (bound === lower);
  return lower ? { ...predicate, lower: { value, inclusive } } : { ...predicate, upper: { value, inclusive } };
}
