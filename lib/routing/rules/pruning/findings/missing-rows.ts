// Compares the broker's windows with the times at which a row could really match.
import { plural } from "@/lib/shared/counts";
import { asRange, type Bound, type Filter, junction, type Predicate, predicatesOf, type Range } from "../filter/filter";
import {
  between,
  combineByHalves,
  complement,
  DEFAULT_INTERVAL,
  intersect,
  type Interval,
  MAX_TIME,
  normalise,
  unite,
} from "../interval";
import { parseDecimalAsLong, saturate } from "../java";
import type { Plan } from "../plan";
import { isTimeColumn, type TimeColumn } from "../schema";
import type { SegmentIndex } from "../segment-index";
import type { Segment } from "../sorted-segments";
import { pointsOf, rangeWindows } from "../windows";
import { firstWhere } from "./bisect";
import type { MissingRowsCause, PruningFinding } from "./finding";

const MAX_NAMED_SEGMENTS = 1000;

const EXPLANATIONS: Record<MissingRowsCause, { why: string; advice: string }> = {
  unsorted_in: {
    why: "it combines the values of an IN, or of an OR of equalities, as if they were in time order, and they are not",
    advice: "Write the times as one IN list, in ascending order and with no repeats.",
  },
  not_over_and: {
    why: "under a NOT it ignores the conditions that are not on the time column",
    advice: "Move the NOT inwards: write NOT (a AND b) as NOT a OR NOT b.",
  },
  date_trunc: {
    why: "it rewrites dateTrunc as a range, assuming milliseconds and that a week has 4 days, a month 31, a quarter 90 and a year 365",
    advice:
      "Compare the time column itself with the start of the first period and the start of the period after the last.",
  },
  sub_millisecond: {
    why: "it rounds an exclusive bound to a millisecond and then skips the whole of that millisecond",
    advice: "Use >= and <= on this column in place of >, < and NOT.",
  },
};

function isSubMillisecond({ format }: TimeColumn): boolean {
  return format.unit === "MICROSECONDS" || format.unit === "NANOSECONDS";
}

/** The millisecond of the first value inside a bound, or of the first one outside it. */
function edgeMillis(
  { value, inclusive }: Bound,
  inwards: bigint,
  side: "inside" | "outside",
  time: TimeColumn,
): bigint {
  const inside = (parseDecimalAsLong(String(value)) ?? 0n) + (inclusive ? 0n : inwards);
  return time.format.toMillis(saturate(side === "inside" ? inside : inside - inwards));
}

function rangeReach(range: Range, negated: boolean, time: TimeColumn): readonly Interval[] {
  if (!isSubMillisecond(time)) return negated ? complement(rangeWindows(range, time)) : rangeWindows(range, time);
  const { lower, upper } = range;
  if (!negated)
    return between(
      lower ? edgeMillis(lower, 1n, "inside", time) : 0n,
      upper ? edgeMillis(upper, -1n, "inside", time) : MAX_TIME,
    );
  return unite(
    lower ? between(0n, edgeMillis(lower, 1n, "outside", time)) : [],
    upper ? between(edgeMillis(upper, -1n, "outside", time), MAX_TIME) : [],
  );
}

/** The times at which a row may match the filter, or may fail it if `negated`. */
function reach(filter: Filter, negated: boolean, time: TimeColumn): readonly Interval[] {
  if (filter.op === "not") return reach(filter.child, !negated, time);
  if ("children" in filter) {
    const lists = filter.children.map((child) => reach(child, negated, time));
    return combineByHalves(lists, (filter.op === "and") === negated ? unite : intersect);
  }
  if (filter.op === "constant") return filter.value === negated ? [] : [DEFAULT_INTERVAL];
  if (filter.op === "other" || !isTimeColumn(filter.subject, time)) return [DEFAULT_INTERVAL];
  if (filter.op === "differs") return reach({ ...filter, op: "equals" }, !negated, time);
  if (filter.op !== "in")
    return rangeReach((filter.op === "range" && filter.intended) || asRange(filter), negated, time);
  const points = normalise(pointsOf(filter.values, time));
  if (!negated) return points;
  return isSubMillisecond(time) ? [DEFAULT_INTERVAL] : complement(points);
}

function hasNotOverOtherCondition(filter: Filter, underNot: boolean, time: TimeColumn): boolean {
  if (filter.op === "not") return hasNotOverOtherCondition(filter.child, true, time);
  if ("children" in filter) return filter.children.some((child) => hasNotOverOtherCondition(child, underNot, time));
  return underNot && (!("subject" in filter) || filter.op === "differs" || !isTimeColumn(filter.subject, time));
}

function isUnsorted(predicate: Predicate, time: TimeColumn): boolean {
  if (predicate.op !== "in" || !isTimeColumn(predicate.subject, time)) return false;
  return pointsOf(predicate.values, time).some((point, i, points) => i > 0 && point.min < points[i - 1].min);
}

function likelyCause({ trace }: Plan, time: TimeColumn): MissingRowsCause | undefined {
  if (predicatesOf(trace.routed).some((predicate) => isUnsorted(predicate, time))) return "unsorted_in";
  if (predicatesOf(trace.rewritten).some((predicate) => predicate.op === "range" && predicate.intended))
    return "date_trunc";
  if (hasNotOverOtherCondition(trace.routed, false, time)) return "not_over_and";
  return isSubMillisecond(time) ? "sub_millisecond" : undefined;
}

export function missingRows<S extends Segment>(
  plan: Plan,
  time: TimeColumn,
  index: SegmentIndex<S>,
): PruningFinding | undefined {
  const cause = plan.windows && likelyCause(plan, time);
  if (!plan.windows || !cause) return undefined;
  const routed = normalise(plan.windows);
  const lost = intersect(
    reach(junction("and", [plan.trace.rewritten, plan.trace.boundary]), false, time),
    complement(routed),
  );
  const count = lost.length === 0 ? 0 : index.count(unite(routed, lost)) - index.count(routed);
  if (count === 0) return undefined;

  // Some segments in the lost times also reach into a routed window. There are exactly this many of them.
  const alsoRouted = index.count(lost) - count;
  const segments = index
    .list(lost, MAX_NAMED_SEGMENTS + alsoRouted)
    .filter(({ interval }) => !overlapsAny(routed, interval))
    .slice(0, MAX_NAMED_SEGMENTS)
    .map(({ name }) => name)
    .sort();
  const { why, advice } = EXPLANATIONS[cause];
  const dropped = plural(count, "segment");
  return {
    code: "ROWS_MAY_BE_MISSING",
    cause,
    count,
    segments,
    advice,
    message: `The broker drops ${dropped} that may hold matching rows, because ${why}.`,
  };
}

function overlapsAny(sorted: readonly Interval[], { min, max }: Interval): boolean {
  const first = firstWhere(0n, BigInt(sorted.length), (i) => sorted[Number(i)].max >= min);
  return first < sorted.length && sorted[Number(first)].min <= max;
}
