import { RESERVED } from "./tokens";

/** A bigint is a Java int or long, and a number is a double. */
export type Value = bigint | number | string | boolean | null;

export type Literal = { kind: "literal"; value: Value };
export type Column = { kind: "column"; name: string };
/** A function or an operator. `name` is Pinot's canonical one (lower case, no underscores); `written` is the user's. */
export type Call = { kind: "call"; name: string; written: string; args: Expression[] };
export type Expression = Literal | Column | Call;

export function literal(value: Value): Literal {
  return { kind: "literal", value };
}

export function call(name: string, args: Expression[], written = name): Call {
  return { kind: "call", name, written, args };
}

export function columnsOf(expression: Expression, found = new Set<string>()): Set<string> {
  if (expression.kind === "column") found.add(expression.name);
  if (expression.kind === "call") for (const argument of expression.args) columnsOf(argument, found);
  return found;
}

export function valueToSql(value: Value): string {
  return typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value);
}

/** Words that Pinot 1.5's parser does not take as a bare name. */
const NEEDS_QUOTES = new Set(
  `ANY ASOF CALL CREATE CROSS CURRENT CURSOR DATE DEFINE DELETE DESCRIBE DROP EXISTS EXPLAIN FETCH FRIDAY FULL GRANT
   GROUPING INNER INSERT INTERVAL INTO JSON_SCOPE LATERAL LEFT MATCH_CONDITION MATCH_RECOGNIZE MEASURE MERGE MINUS MONDAY
   NATURAL NEW NEXT OFFSET ORDINAL OUTER OVER PARTITION PATTERN QUALIFY RANGE RIGHT ROLLUP ROW ROWS SAFE_CAST SAFE_OFFSET
   SAFE_ORDINAL SATURDAY SET SKIP SOME STREAM SUNDAY TABLE TABLESAMPLE THURSDAY TIME TIMESTAMP TRY_CAST TUESDAY UNIQUE
   UNKNOWN UNNEST UPDATE USING VALUES WEDNESDAY WINDOW WITH`
    .split(/\s+/)
    .concat(...RESERVED),
);

export function nameToSql(name: string): string {
  const isPlain = /^[a-z_]\w*$/i.test(name) && !NEEDS_QUOTES.has(name.toUpperCase());
  return isPlain ? name : `"${name.replaceAll('"', '""')}"`;
}

function isInfix(expression: Expression): boolean {
  return expression.kind === "call" && /^[-+*/%<>=!]/.test(expression.written);
}

export function toSql(expression: Expression): string {
  if (expression.kind === "literal") return valueToSql(expression.value);
  if (expression.kind === "column") return nameToSql(expression.name);
  const { name, written, args } = expression;
  if (isInfix(expression))
    return args.map((side) => (isInfix(side) ? `(${toSql(side)})` : toSql(side))).join(` ${written} `);
  if (name === "cast" && args[1]?.kind === "literal") return `CAST(${toSql(args[0])} AS ${args[1].value})`;
  return `${written}(${args.map(toSql).join(", ")})`;
}
