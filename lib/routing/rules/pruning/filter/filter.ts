import type { Expression, Value } from "../sql/expression";

export type Bound = { value: Value; inclusive: boolean };

/** One comparison, a BETWEEN, or what an optimiser has made of several. */
export type Range = {
  op: "range";
  subject: Expression;
  lower?: Bound;
  upper?: Bound;
  /** Where the broker has rewritten a `dateTrunc` predicate: the range that the query really asked for. */
  intended?: Range;
};

export type Equality = { op: "equals"; subject: Expression; value: Value };
export type Membership = { op: "in"; subject: Expression; values: Value[] };
export type Predicate = Range | Equality | Membership | { op: "differs"; subject: Expression; value: Value };
export type Junction = { op: "and" | "or"; children: Filter[] };

/** `other` stands for any predicate that neither the optimisers nor the time pruner look into. */
export type Filter =
  Junction | { op: "not"; child: Filter } | { op: "constant"; value: boolean } | { op: "other" } | Predicate;

export const OTHER: Filter = { op: "other" };

export function constant(value: boolean): Filter {
  return { op: "constant", value };
}

/** Like Pinot, it drops constants but leaves an AND or OR with one child standing, which later optimisers notice. */
export function junction(op: Junction["op"], all: Filter[]): Filter {
  const decisive = op === "or";
  if (all.some((child) => child.op === "constant" && child.value === decisive)) return constant(decisive);
  const children = all.filter((child) => child.op !== "constant");
  return children.length > 0 ? { op, children } : constant(!decisive);
}

export function not(child: Filter): Filter {
  return child.op === "constant" ? constant(!child.value) : { op: "not", child };
}

export function mapPredicates(filter: Filter, rewrite: (predicate: Predicate) => Filter): Filter {
  if ("children" in filter)
    return junction(
      filter.op,
      filter.children.map((child) => mapPredicates(child, rewrite)),
    );
  if (filter.op === "not") return not(mapPredicates(filter.child, rewrite));
  return "subject" in filter ? rewrite(filter) : filter;
}

export function predicatesOf(filter: Filter, found: Predicate[] = []): Predicate[] {
  if ("children" in filter) for (const child of filter.children) predicatesOf(child, found);
  else if (filter.op === "not") predicatesOf(filter.child, found);
  else if ("subject" in filter) found.push(filter);
  return found;
}

export function valuesOf(predicate: Predicate): Value[] {
  if (predicate.op === "in") return predicate.values;
  if (predicate.op !== "range") return [predicate.value];
  return [predicate.lower, predicate.upper].filter((bound) => bound !== undefined).map(({ value }) => value);
}

/** An equality is the range from its value to its value. */
export function asRange(predicate: Range | Equality): Range {
  if (predicate.op === "range") return predicate;
  const bound = { value: predicate.value, inclusive: true };
  return { op: "range", subject: predicate.subject, lower: bound, upper: bound };
}
