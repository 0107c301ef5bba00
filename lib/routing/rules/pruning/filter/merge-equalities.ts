// Pinot's MergeEqInFilterOptimizer. What matters here is the order in which it leaves the values of an IN.
import { inHashMapOrder } from "../java";
import { type Expression, toSql, type Value } from "../sql/expression";
import { type Equality, type Filter, type Membership, valuesOf } from "./filter";

const DEFAULT_CAPACITY = 16;

type Group = { subject: Expression; values: Map<string, Value>; capacity: number };

/** Whether the broker rebuilds these predicates, and what it rebuilds them as: one for each subject. */
function regroup(predicates: (Equality | Membership)[]): Filter[] | undefined {
  const groups = new Map<string, Group>();
  let changed = false;
  for (const predicate of predicates) {
    const key = toSql(predicate.subject);
    const values = valuesOf(predicate);
    // A map that starts from an IN is sized for that list, and one that starts from an equality is not.
    const capacity = predicate.op === "in" ? Math.ceil(values.length / 0.75) : DEFAULT_CAPACITY;
    const group = groups.get(key) ?? { subject: predicate.subject, values: new Map(), capacity };
    for (const value of values)
      group.values.set(typeof value === "number" ? value.toExponential() : String(value), value);
    changed ||=
      groups.has(key) || (predicate.op === "in" && (values.length === 1 || values.length > group.values.size));
    groups.set(key, group);
  }
  if (!changed) return undefined;
  return Array.from(groups.values(), ({ subject, values, capacity }): Filter => {
    const ordered = inHashMapOrder(values, capacity);
    return ordered.length === 1 ? { op: "equals", subject, value: ordered[0] } : { op: "in", subject, values: ordered };
  });
}

function isMergeable(filter: Filter): filter is Equality | Membership {
  return filter.op === "equals" || filter.op === "in";
}

export function mergeEqualities(filter: Filter): Filter {
  if (filter.op === "in") return regroup([filter])?.[0] ?? filter;
  if (filter.op === "and") return { op: "and", children: filter.children.map(mergeEqualities) };
  if (filter.op !== "or") return filter;
  // It looks under a NOT only here, directly below an OR.
  const children = filter.children.map((child): Filter => {
    if (child.op === "not") return { op: "not", child: mergeEqualities(child.child) };
    return child.op === "and" ? mergeEqualities(child) : child;
  });
  const merged = regroup(children.filter(isMergeable));
  if (!merged) return { op: "or", children };
  const all = [...children.filter((child) => !isMergeable(child)), ...merged];
  return all.length === 1 ? all[0] : { op: "or", children: all };
}
