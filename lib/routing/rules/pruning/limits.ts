// Together these keep the work for any one statement under a second.
import { grouped } from "@/lib/shared/counts";
import { Refused } from "./refusal";

/** Levels of brackets, calls, NOTs and chained arithmetic in one expression. */
export const MAX_SQL_NESTING = 256;

export const MAX_IN_VALUES = 100_000;

/** Words, values and symbols. The longest IN list takes two for each value. */
export const MAX_SQL_TOKENS = 250_000;

/** A call, like a date, may need the calendar or a zone's rules, which cost far more than a number. */
export const MAX_FILTER_CALLS = 1000;

export const MAX_DATES = 10_000;

/** Time intervals handled for one filter, summed over its levels: a long IN list is handled again by each level above it. */
export const MAX_INTERVAL_STEPS = 1_000_000;

export function checkLimit(count: number, limit: number, what: string): void {
  if (count > limit) throw new Refused("unreadable", `The query has more than the limit of ${grouped(limit)} ${what}`);
}
