import { columnResolver, fold, toFilter } from "./filter/compile";
import { constant, type Filter, junction, mapPredicates, predicatesOf, valuesOf } from "./filter/filter";
import { fitNumbers } from "./filter/fit-numbers";
import { mergeEqualities } from "./filter/merge-equalities";
import { mergeRanges } from "./filter/merge-ranges";
import { unwrapTimeFunction } from "./filter/unwrap-time";
import type { Windows } from "./interval";
import { checkLimit, MAX_DATES } from "./limits";
import { type Refusal, toRefusal, unlessRefused } from "./refusal";
import { type Table, tableOf, type TableSchema } from "./schema";
import { columnsOf } from "./sql/expression";
import type { ParsedQuery } from "./sql/parse-query";
import { windowsOf } from "./windows";

/** Which half of a hybrid table is being planned, and the time boundary in the column's format. */
export type Boundary = { side: "offline" | "realtime"; value: string };

export type Plan = {
  ok: true;
  /** What the broker routes by. */
  windows: Windows;
  /** What it would route by with the time pruner on. */
  timeWindows: Windows;
  /** Whether the filter depends on `now()` or `ago()`. */
  usesClock: boolean;
  /** In lower case. */
  filteredColumns: string[];
  /** What findings are worked out from. */
  trace: Trace;
};

export type Trace = {
  table: Table;
  timePruner: boolean;
  now: number;
  /** The filter before any optimiser. */
  written: Filter;
  /** After the optimisers that change predicates, but with its ranges not yet merged, and without the boundary. */
  rewritten: Filter;
  /** What the time pruner is given. */
  routed: Filter;
  boundary: Filter;
};

/** Each optimiser sees the whole filter in turn, so one can remove a predicate that the next would have failed on. */
function rewrite(filter: Filter, table: Table): Filter {
  const fitted = mapPredicates(mergeEqualities(filter), (predicate) => fitNumbers(predicate, table));
  return mapPredicates(fitted, (predicate) => unwrapTimeFunction(predicate, table));
}

/** The values that will be read as dates or timestamps. */
function countDates(filter: Filter, { time, dataTypes }: Table): number {
  let count = 0;
  for (const predicate of predicatesOf(filter)) {
    const { subject } = predicate;
    if (subject.kind !== "column") continue;
    const kind = subject.name === time?.name ? time.format.kind : dataTypes.get(subject.name);
    if (kind === "SIMPLE_DATE_FORMAT") count += valuesOf(predicate).length;
    if (kind === "TIMESTAMP") count += valuesOf(predicate).filter((value) => typeof value === "string").length;
  }
  return count;
}

function boundaryFilter(boundary: Boundary | undefined, { time }: Table): Filter {
  if (!boundary || !time) return constant(true);
  const subject = { kind: "column", name: time.name } as const;
  const { side, value } = boundary;
  return side === "offline"
    ? { op: "range", subject, upper: { value, inclusive: true } }
    : { op: "range", subject, lower: { value, inclusive: false } };
}

/** Replays what a single-stage broker does with a query's filter for one physical table, `now` being its clock. */
export function planQuery(
  query: ParsedQuery,
  schema: TableSchema,
  { now, boundary: half }: { now: number; boundary?: Boundary },
): Plan | Refusal {
  try {
    const table = tableOf(schema);
    let usesClock = false;
    const readClock = (): bigint => {
      usesClock = true;
      return BigInt(Math.floor(now));
    };
    const where =
      query.filter && fold(query.filter, { zone: table.zone, now: readClock }, columnResolver(query.table, table));
    const written = where ? toFilter(where, table) : constant(true);
    checkLimit(countDates(written, table), MAX_DATES, "dates");
    const rewritten = rewrite(written, table);
    const boundary = boundaryFilter(half, table);
    let routed = mergeRanges(rewritten, table);
    if (half) {
      const halved = junction("and", [...(routed.op === "and" ? routed.children : [routed]), boundary]);
      routed = where ? mergeRanges(rewrite(halved, table), table) : boundary;
    }

    const { time } = table;
    const { timePruner } = schema;
    const unpruned = routed.op === "constant" && !routed.value ? [] : null;
    const windows = time && timePruner ? windowsOf(routed, time) : unpruned;
    // A literal that the pruner would choke on fails no query while the pruner is off.
    const timeWindows = time && !timePruner ? (unlessRefused(() => windowsOf(routed, time)) ?? null) : windows;
    const filteredColumns = where ? [...columnsOf(where)].map((name) => name.toLowerCase()) : [];
    return {
      ok: true,
      windows,
      timeWindows,
      usesClock,
      filteredColumns,
      trace: { table, timePruner, now, written, rewritten, routed, boundary },
    };
  } catch (error) {
    return { ...toRefusal(error), table: query.table };
  }
}
