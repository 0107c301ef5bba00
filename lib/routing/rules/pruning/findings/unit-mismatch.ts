import { DAY_MS } from "@/lib/shared/units";
import { predicatesOf, valuesOf } from "../filter/filter";
import { parseDecimalAsLong, truncateToLong } from "../java";
import type { Trace } from "../plan";
import { unlessRefused } from "../refusal";
import { columnValue, isTimeColumn, type TimeColumn } from "../schema";
import { type Value, valueToSql } from "../sql/expression";
import { isValidTime, TIME_UNITS, toMillis } from "../time/units";
import type { PruningFinding } from "./finding";

const YEAR = 365 * DAY_MS;

/** A list in the wrong unit is wrong from its start. */
const VALUES_CHECKED = 10;

function integerOf(value: Value): bigint | undefined {
  if (typeof value === "string") return parseDecimalAsLong(value);
  if (typeof value === "number") return truncateToLong(value);
  return typeof value === "bigint" ? value : undefined;
}

/** Both tests are needed: 0 and 9999999999999 are not believable times either, but people use them as open ends. */
function mismatchOf(count: bigint, time: TimeColumn, now: number): PruningFinding | undefined {
  const asRead = unlessRefused(() => time.format.toMillis(count));
  if (asRead !== undefined && isValidTime(asRead)) return undefined;
  const unit = TIME_UNITS.find(
    (other) => toMillis(count, other) > now - 20 * YEAR && toMillis(count, other) < now + 5 * YEAR,
  );
  const meant = unit && unlessRefused(() => columnValue(time, toMillis(count, unit)));
  if (!unit || meant === undefined) return undefined;
  const looksLike = unit.toLowerCase();
  const columnUnit = time.format.kind === "SIMPLE_DATE_FORMAT" ? "formatted dates" : time.format.unit.toLowerCase();
  return {
    code: "UNIT_MISMATCH",
    literal: String(count),
    looksLike,
    columnUnit,
    message: `The bound ${count} looks like ${looksLike} since 1970, but ${time.name} holds ${columnUnit}. Pinot converts nothing, so the filter matches every row or none.`,
    advice: `Give the bound in the column's own format: the same moment is ${valueToSql(meant)}. now() and ago() always give milliseconds.`,
  };
}

export function unitMismatch({ written, now }: Trace, time: TimeColumn): PruningFinding | undefined {
  for (const predicate of predicatesOf(written)) {
    if (!isTimeColumn(predicate.subject, time)) continue;
    for (const value of valuesOf(predicate).slice(0, VALUES_CHECKED)) {
      const count = integerOf(value);
      const finding = count === undefined ? undefined : mismatchOf(count, time, now);
      if (finding) return finding;
    }
  }
  return undefined;
}
