// Pinot's MergeRangeFilterOptimizer: under an AND, each column's ranges become one.
import { parseDouble, parseInteger, saturate } from "../java";
import { excerpt, reject } from "../refusal";
import type { Table } from "../schema";
import { type Value, valueToSql } from "../sql/expression";
import { parseTimestamp } from "../time/timestamp";
import type { Bound, Filter, Range } from "./filter";
import { INTEGER_TYPES } from "./fit-numbers";

type TypedBound = { value: bigint | number | string; inclusive: boolean };
type TypedRange = Range & { lower?: TypedBound; upper?: TypedBound };

function parseAs(dataType: string, value: Value, table: Table): TypedBound["value"] | undefined {
  const integers = INTEGER_TYPES.get(dataType);
  if (integers && typeof value === "bigint" && saturate(value, integers) === value) return value;
  const text = typeof value === "number" ? value.toExponential() : String(value);
  if (integers) return parseInteger(text, integers);
  if (dataType === "TIMESTAMP") return parseTimestamp(text, table.zone);
  return dataType === "DOUBLE" || dataType === "FLOAT" ? parseDouble(text) : text;
}

function typed(range: Range, column: string, dataType: string, table: Table): TypedRange {
  const convert = (bound: Bound | undefined): TypedBound | undefined =>
    bound && {
      inclusive: bound.inclusive,
      value:
        parseAs(dataType, bound.value, table) ??
        reject(`${excerpt(valueToSql(bound.value))} is not a value of the ${dataType} column ${column}`),
    };
  return { op: "range", subject: range.subject, lower: convert(range.lower), upper: convert(range.upper) };
}

function tighter(a: TypedBound | undefined, b: TypedBound | undefined, isLower: boolean): TypedBound | undefined {
  if (!a || !b) return a ?? b;
  if (a.value === b.value) return a.inclusive ? b : a;
  return a.value > b.value === isLower ? a : b;
}

export function mergeRanges(filter: Filter, table: Table): Filter {
  if (filter.op === "not") return { op: "not", child: mergeRanges(filter.child, table) };
  if (!("children" in filter)) return filter;
  const children = filter.children.map((child) => mergeRanges(child, table));
  if (filter.op === "or") return { op: "or", children };

  const others: Filter[] = [];
  const ranges = new Map<string, TypedRange>();
  for (const child of children) {
    const column = child.op === "range" && child.subject.kind === "column" ? child.subject.name : "";
    const dataType = table.dataTypes.get(column);
    if (child.op !== "range" || !dataType) others.push(child);
    else {
      const [known, next] = [ranges.get(column), typed(child, column, dataType, table)];
      ranges.set(column, {
        op: "range",
        subject: child.subject,
        lower: tighter(known?.lower, next.lower, true),
        upper: tighter(known?.upper, next.upper, false),
      });
    }
  }
  if (others.length + ranges.size === children.length) return { op: "and", children };
  const merged = [...others, ...ranges.values()];
  return merged.length === 1 ? merged[0] : { op: "and", children: merged };
}
