import { checkLimit, MAX_FILTER_CALLS } from "../limits";
import { excerpt, type Refusal, Refused, toRefusal } from "../refusal";
import type { Expression } from "./expression";
import { parseExpression } from "./parse-expression";
import { shapeOf } from "./shape";
import { type Token, tokenise, TokenReader, unquote } from "./tokens";

export type ParsedQuery = {
  ok: true;
  /** As written: it may carry a type suffix or a database. */
  table: string;
  /** Undefined when the SQL does not say. */
  multiCluster: boolean | undefined;
  multiStage: boolean;
  shape: string;
  filter: Expression | null;
};

/** From SET and OPTION, by lower-case name. */
type Options = Map<string, string>;

const MULTI_STAGE_SYNTAX = new Map([
  ["SELECT", "a subquery or a second SELECT"],
  ["JOIN", "a join"],
  ["OVER", "a window function"],
]);

export function parseQuery(sql: string): ParsedQuery | Refusal {
  let statement: Token[] = [];
  const options: Options = new Map();
  try {
    tokenise(sql, statement);
    statement = takeOptions(statement, options);
    const last = statement.at(-1);
    if (last?.kind === "invalid") {
      throw new Refused(
        "unreadable",
        `The SQL cannot be read from character ${last.offset + 1}: ${excerpt(last.text, 20)}`,
      );
    }
    refuseUnknowable(statement, options);
    const { table, filter } = parseSelect(new TokenReader(statement));
    const multiCluster = flag(options.get("enablemulticlusterrouting"));
    const multiStage = flag(options.get("usemultistageengine")) ?? false;
    return { ok: true, table, multiCluster, multiStage, shape: shapeOf(statement), filter };
  } catch (error) {
    const multiStage = flag(options.get("usemultistageengine")) || multiStageSyntax(statement) !== undefined;
    return { ...toRefusal(error), table: firstTable(statement), multiStage };
  }
}

function flag(option: string | undefined): boolean | undefined {
  return option === undefined ? undefined : option.toLowerCase() === "true";
}

/** Moves `SET name = value;` statements and a closing `OPTION(name=value, …)` into `options`, and gives what is left. */
function takeOptions(tokens: Token[], options: Options): Token[] {
  const queries: Token[][] = [];
  for (let from = 0, to = 0; to <= tokens.length; to++) {
    if (to < tokens.length && tokens[to].key !== ";") continue;
    if (tokens[from]?.key === "SET") readOptions(tokens.slice(from + 1, to), options);
    else if (from < to) queries.push(tokens.slice(from, to));
    from = to + 1;
  }
  if (queries.length > 1) throw new Refused("rejected", "Pinot runs one statement at a time, and this SQL has several");
  const [query = []] = queries;
  if (query.at(-1)?.key !== ")") return query;
  const start = query.findLastIndex(({ key }) => key === "(") - 1;
  if (query[start]?.key !== "OPTION") return query;
  readOptions(query.slice(start + 2, -1), options);
  return query.slice(0, start);
}

function readOptions(tokens: Token[], options: Options): void {
  const reader = new TokenReader(tokens);
  do {
    const name = reader.name("the name of an option").toLowerCase();
    reader.expect("=");
    let value = "";
    while (reader.peek().kind !== "end" && reader.peek().key !== ",") value += unquote(reader.next());
    options.set(name, value);
  } while (reader.accept(","));
}

function multiStageSyntax(statement: Token[]): string | undefined {
  const start = statement[0]?.key === "WITH" ? 0 : statement.findIndex(({ key }) => key === "SELECT");
  const found = statement.find(
    ({ key }, i) => i > start && MULTI_STAGE_SYNTAX.has(key) && (key !== "OVER" || statement[i - 1].key === ")"),
  );
  return found && MULTI_STAGE_SYNTAX.get(found.key);
}

function refuseUnknowable(statement: Token[], options: Options): void {
  if (statement[0]?.key === "EXPLAIN")
    throw new Refused("unknowable", "EXPLAIN does not report the segments that its query would use");
  if (options.get("sampler")) throw new Refused("unknowable", "The sampler option routes to a sample of the segments");
  const syntax = multiStageSyntax(statement);
  if (syntax)
    throw new Refused("unknowable", `The query has ${syntax}, so its routing cannot be worked out from its text`);
}

/** Lets a query that cannot be read to its end still be filed under its table. */
function firstTable(statement: Token[]): string | undefined {
  const reader = new TokenReader(statement);
  const inCall: boolean[] = [];
  while (reader.peek().kind !== "end") {
    const { key } = reader.next();
    if (key === "(") inCall.push(reader.peek().key !== "SELECT");
    else if (key === ")") inCall.pop();
    else if (key === "FROM" && !inCall.at(-1) && reader.atName()) return parseTableName(reader);
  }
  return undefined;
}

function parseTableName(reader: TokenReader): string {
  const parts = [reader.name("a table")];
  while (reader.accept(".") && reader.atName()) parts.push(reader.name("a table"));
  return parts.join(".");
}

function parseSelect(reader: TokenReader): Pick<ParsedQuery, "table" | "filter"> {
  reader.expect("SELECT");
  if (!reader.accept("DISTINCT")) reader.accept("ALL");
  do {
    parseExpression(reader);
    if (reader.accept("AS") || reader.atName() || reader.peek().kind === "string") reader.next();
  } while (reader.accept(","));
  reader.expect("FROM");
  const table = parseTableName(reader);
  if (reader.peek().key === "AS" || reader.peek().key === "," || (reader.atName() && reader.peek(1).key === "WHERE")) {
    throw new Refused("unknowable", "Only the multi-stage engine takes a table alias or several tables");
  }
  const callsBefore = reader.calls;
  const filter = reader.accept("WHERE") ? parseExpression(reader) : null;
  checkLimit(reader.calls - callsBefore, MAX_FILTER_CALLS, "function calls in its filter");
  skipLaterClauses(reader);
  return { table, filter };
}

/** These play no part in routing. They are read only so that a broken query is not taken for a sound one. */
function skipLaterClauses(reader: TokenReader): void {
  const acceptAny = (...keys: string[]): boolean => keys.some((key) => reader.accept(key));
  while (reader.peek().kind !== "end") {
    if (acceptAny("GROUP", "ORDER")) reader.expect("BY");
    else if (reader.accept("FETCH")) acceptAny("FIRST", "NEXT");
    else if (!acceptAny("HAVING", "LIMIT", "OFFSET")) reader.fail("the end of the query");
    if (reader.peek(1).key === "SETS") reader.expect("GROUPING");
    do {
      parseExpression(reader);
      while (acceptAny("ASC", "DESC", "NULLS", "FIRST", "LAST", "ROW", "ROWS", "ONLY"));
    } while (reader.accept(","));
  }
}
