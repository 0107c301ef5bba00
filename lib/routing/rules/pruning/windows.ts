// Pinot's TimeSegmentPruner: from an optimised filter to the times that it asks for.
import type { Filter, Range } from "./filter/filter";
import {
  between,
  combineByHalves,
  complement,
  intersect,
  type Interval,
  MAX_TIME,
  unite,
  type Windows,
} from "./interval";
import { wrap } from "./java";
import { checkLimit, MAX_INTERVAL_STEPS } from "./limits";
import { reject } from "./refusal";
import { isTimeColumn, type TimeColumn } from "./schema";
import type { Value } from "./sql/expression";

function millisOf(value: Value, { name, format }: TimeColumn): bigint {
  if (typeof value === "bigint" || typeof value === "string") return format.toMillis(value);
  return reject(
    `The time pruner takes only integers and text for ${name}, not the ${typeof value === "number" ? "decimal" : "value"} ${value}`,
  );
}

export function pointsOf(values: Value[], time: TimeColumn): Interval[] {
  return values.map((value) => millisOf(value, time)).map((millis) => ({ min: millis, max: millis }));
}

export function rangeWindows({ lower, upper }: Range, time: TimeColumn): Interval[] {
  return between(
    lower ? wrap(millisOf(lower.value, time) + (lower.inclusive ? 0n : 1n)) : 0n,
    upper ? wrap(millisOf(upper.value, time) - (upper.inclusive ? 0n : 1n)) : MAX_TIME,
  );
}

export function windowsOf(root: Filter, time: TimeColumn): Windows {
  let steps = 0;

  function visit(filter: Filter): Windows {
    const windows = evaluate(filter);
    steps += windows?.length ?? 0;
    checkLimit(steps, MAX_INTERVAL_STEPS, "time intervals");
    return windows;
  }

  function evaluate(filter: Filter): Windows {
    if ("children" in filter) {
      const lists: (readonly Interval[])[] = [];
      for (const child of filter.children) {
        const windows = visit(child);
        if (filter.op === "or" ? windows === null : windows?.length === 0) return windows;
        if (windows) lists.push(windows);
      }
      return lists.length === 0 ? null : combineByHalves(lists, filter.op === "or" ? unite : intersect);
    }
    if (filter.op === "not") {
      const windows = visit(filter.child);
      return windows && complement(windows);
    }
    if (filter.op === "constant") return filter.value ? null : [];
    if (filter.op === "other" || filter.op === "differs" || !isTimeColumn(filter.subject, time)) return null;
    return filter.op === "range"
      ? rangeWindows(filter, time)
      : pointsOf(filter.op === "in" ? filter.values : [filter.value], time);
  }

  return visit(root);
}
