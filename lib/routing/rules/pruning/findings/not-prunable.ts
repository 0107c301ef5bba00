import { LRUCache } from "lru-cache";
import { fold } from "../filter/compile";
import { asRange, type Bound, type Filter, type Predicate, predicatesOf, type Range } from "../filter/filter";
import type { Trace } from "../plan";
import { excerpt, reject, unlessRefused } from "../refusal";
import { columnValue, isTimeColumn, type Table, type TimeColumn } from "../schema";
import { columnsOf, type Expression, literal, nameToSql, toSql, type Value, valueToSql } from "../sql/expression";
import { VALID_MILLIS } from "../time/units";
import { firstWhere } from "./bisect";
import type { PruningFinding } from "./finding";

/** Functions whose result moves one way as their argument grows. */
const MONOTONIC =
  /^((to|from)epoch\w+|(to|from)timestamp|fromdatetime|datetimeconvert|datetrunc|year|cast|floor|ceil|round|plus|minus|times|divide|intdiv|add|sub|mult|div)$/;
const SORTABLE_PATTERN = /^yyyy(\W?MM(\W?dd((\W|'T')?HH(\W?mm(\W?ss(\W?SSS)?)?)?)?)?)?$/;
const MAX_EXPRESSION_LENGTH = 300;

function wrapsTime({ op, subject }: Predicate, time: TimeColumn): boolean {
  if (op === "differs" || subject.kind !== "call") return false;
  const columns = columnsOf(subject);
  return columns.size === 1 && columns.has(time.name);
}

/** Whether the pruner gets windows from the filter, if it can use the predicates that pass `isUsable`. */
function prunes(filter: Filter, isUsable: (predicate: Predicate) => boolean): boolean {
  if ("children" in filter)
    return filter.children[filter.op === "and" ? "some" : "every"]((child) => prunes(child, isUsable));
  if (filter.op === "not") return prunes(filter.child, isUsable);
  return "subject" in filter && filter.op !== "differs" && isUsable(filter);
}

function isMonotonic(expression: Expression): boolean {
  if (expression.kind !== "call") return true;
  const { name, args } = expression;
  const variable = args.filter(({ kind }) => kind !== "literal");
  const pattern = name === "todatetime" ? args[1] : name === "datetimeconvert" ? args[2] : undefined;
  const printed =
    pattern?.kind === "literal" ? String(pattern.value).replace(/^.*(SIMPLE_DATE_FORMAT.|EPOCH.*)/, "") : "";
  const keepsOrder = printed ? SORTABLE_PATTERN.test(printed) : MONOTONIC.test(name);
  return keepsOrder && variable.length === 1 && isMonotonic(variable[0]);
}

/** Finds by bisection where a range on an order-keeping function of the time column starts and stops holding. */
function equivalentFilter({ subject, lower, upper }: Range, time: TimeColumn, { zone }: Table): string | undefined {
  // Numbers are searched value by value, and formatted dates by the millisecond.
  const isNumeric = time.format.kind !== "SIMPLE_DATE_FORMAT";
  const [from, to] = [VALID_MILLIS.min, VALID_MILLIS.max].map((millis) =>
    isNumeric ? BigInt(time.format.fromMillis(millis)) : millis,
  );
  const valueAt = (step: bigint): Value => (isNumeric ? step : columnValue(time, step));
  const resultAt = (step: bigint): NonNullable<Value> => {
    const result = fold(subject, { zone, now: () => 0n }, () => literal(valueAt(step)));
    return (result.kind === "literal" ? result.value : null) ?? reject("The function is not one that we evaluate");
  };
  const rises = resultAt(from) < resultAt(to);
  const conditions = [lower, upper].map((bound: Bound | undefined, side) => {
    if (!bound) return "";
    const isLower = side === 0;
    const limit = bound.value ?? "";
    const holds = (result: NonNullable<Value>): boolean =>
      result < limit ? !isLower : result > limit ? isLower : bound.inclusive;
    const opens = isLower === rises;
    const edge = firstWhere(from, to, (step) => holds(resultAt(step)) === opens);
    return edge > from && edge < to
      ? `${nameToSql(time.name)} ${opens ? ">=" : "<"} ${valueToSql(valueAt(edge))}`
      : undefined;
  });
  return conditions.includes(undefined) ? undefined : conditions.filter(Boolean).join(" AND ");
}

// A dashboard repeats the same predicate many times a second, and a bisection on the calendar takes milliseconds.
const rewrites = new LRUCache<string, { rewrite: string | null }>({ max: 2000 });

function rewriteOf(predicate: Predicate, expression: string, time: TimeColumn, table: Table): string | null {
  if (predicate.op !== "range" && predicate.op !== "equals") return null;
  if (expression.length > MAX_EXPRESSION_LENGTH || !isMonotonic(predicate.subject)) return null;
  const range = asRange(predicate);
  const bounds = [range.lower, range.upper].map(
    (bound) => bound && `${bound.inclusive}${excerpt(valueToSql(bound.value))}`,
  );
  const key = [expression, ...bounds, time.dataType, time.formatText, table.zone.name].join("\n");
  const known = rewrites.get(key) ?? { rewrite: unlessRefused(() => equivalentFilter(range, time, table)) ?? null };
  rewrites.set(key, known);
  return known.rewrite;
}

export function notPrunable({ rewritten, table }: Trace, time: TimeColumn): PruningFinding | undefined {
  const isBare = (predicate: Predicate): boolean => isTimeColumn(predicate.subject, time);
  if (prunes(rewritten, isBare) || !prunes(rewritten, (predicate) => isBare(predicate) || wrapsTime(predicate, time)))
    return undefined;

  const wrapped = predicatesOf(rewritten).filter((predicate) => wrapsTime(predicate, time));
  // The two ends of a window are usually two predicates, and the advice must keep both.
  const isWindow =
    wrapped.length === 2 &&
    rewritten.op === "and" &&
    wrapped.every((predicate) => rewritten.children.includes(predicate));
  const parts = wrapped
    .slice(0, isWindow ? 2 : 1)
    .map((predicate) => rewriteOf(predicate, toSql(predicate.subject), time, table));
  const rewrite = parts.includes(null) ? null : parts.join(" AND ");
  const expression = excerpt(toSql(wrapped[0].subject), MAX_EXPRESSION_LENGTH);
  const which = isWindow || wrapped.length === 1 ? "" : "first ";
  return {
    code: "FILTER_NOT_PRUNABLE",
    expression,
    rewrite,
    message: `The filter compares ${expression}, and the broker prunes only on ${time.name} itself, so the query goes to every segment.`,
    advice: rewrite
      ? `Replace the ${which}condition on ${expression} with ${rewrite}, which matches the same rows and prunes.`
      : `Add a range on ${time.name} itself, with any function on the other side of the comparison.`,
  };
}
