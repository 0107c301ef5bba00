import fc from "fast-check";

const OPERATORS = ["=", "!=", "<", "<=", ">", ">="];

/** Filters on `ts` and `city`, each with its SQL and a plain test of one row. `times` gives `{ sql, value }`. */
export function filters(times) {
  const compare = {
    "=": (a, b) => a === b,
    "!=": (a, b) => a !== b,
    "<": (a, b) => a < b,
    "<=": (a, b) => a <= b,
    ">": (a, b) => a > b,
    ">=": (a, b) => a >= b,
  };
  const comparison = fc.tuple(fc.constantFrom(...OPERATORS), times, fc.boolean()).map(([op, time, flipped]) => ({
    sql: flipped ? `${time.sql} ${op} ts` : `ts ${op} ${time.sql}`,
    matches: ({ ts }) => (flipped ? compare[op](time.value, ts) : compare[op](ts, time.value)),
  }));
  const between = fc.tuple(times, times).map(([low, high]) => ({
    sql: `ts BETWEEN ${low.sql} AND ${high.sql}`,
    matches: ({ ts }) => low.value <= ts && ts <= high.value,
  }));
  const list = fc.array(times, { minLength: 1, maxLength: 7 }).map((items) => ({
    sql: `ts IN (${items.map(({ sql }) => sql).join(", ")})`,
    matches: ({ ts }) => items.some(({ value }) => value === ts),
  }));
  const city = fc.constant({ sql: "city = 'Oslo'", matches: (row) => row.city === "Oslo" });
  const leaf = fc.oneof(comparison, comparison, comparison, between, list, list, city);

  return fc.letrec((tie) => {
    const children = fc.array(tie("filter"), { minLength: 2, maxLength: 3 });
    const joined = (word, method) =>
      children.map((parts) => ({
        sql: `(${parts.map(({ sql }) => sql).join(` ${word} `)})`,
        matches: (row) => parts[method](({ matches }) => matches(row)),
      }));
    const negated = tie("filter").map(({ sql, matches }) => ({ sql: `NOT (${sql})`, matches: (row) => !matches(row) }));
    return {
      filter: fc.oneof(
        { maxDepth: 3, depthSize: "large" },
        leaf,
        joined("AND", "every"),
        joined("OR", "some"),
        negated,
      ),
    };
  }).filter;
}
