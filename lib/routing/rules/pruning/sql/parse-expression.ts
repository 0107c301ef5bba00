// Pinot's dialect is Calcite's with its own reserved words and literal types, which no JavaScript parser reads.
import { parseDecimalAsLong, parseInteger, wrap } from "../java";
import { checkLimit, MAX_IN_VALUES, MAX_SQL_NESTING } from "../limits";
import { call, type Expression, literal } from "./expression";
import { type TokenReader, unquote } from "./tokens";

const Binding = { or: 1, and: 2, not: 3, comparison: 4, sum: 5, product: 6, sign: 7 } as const;

const OPERATORS = new Map<string, { name: string; binding: number }>([
  ["OR", { name: "or", binding: Binding.or }],
  ["AND", { name: "and", binding: Binding.and }],
  ["=", { name: "equals", binding: Binding.comparison }],
  ["!=", { name: "notequals", binding: Binding.comparison }],
  ["<>", { name: "notequals", binding: Binding.comparison }],
  ["<", { name: "lessthan", binding: Binding.comparison }],
  ["<=", { name: "lessthanorequal", binding: Binding.comparison }],
  [">", { name: "greaterthan", binding: Binding.comparison }],
  [">=", { name: "greaterthanorequal", binding: Binding.comparison }],
  ["+", { name: "plus", binding: Binding.sum }],
  ["-", { name: "minus", binding: Binding.sum }],
  ["*", { name: "times", binding: Binding.product }],
  ["/", { name: "divide", binding: Binding.product }],
  ["%", { name: "mod", binding: Binding.product }],
  ["||", { name: "concat", binding: Binding.product }],
]);
const PREDICATE_WORDS = new Set(["NOT", "IS", "IN", "BETWEEN", "LIKE", "ILIKE"]);
const TYPED_TEXT_PREFIXES = new Set(["TIMESTAMP", "DATE", "TIME", "X"]);
const TAKES_BARE_UNIT = new Set(["extract", "timestampadd", "timestampdiff"]);

/** Reads operators that bind more tightly than `binding`. */
export function parseExpression(reader: TokenReader, depth = 0, binding = 0): Expression {
  let left = parseOperand(reader, deeper(depth));
  for (;;) {
    const { key } = reader.peek();
    const operator = OPERATORS.get(key);
    if (operator && operator.binding > binding) {
      depth = deeper(depth);
      if (operator.binding <= Binding.and) left = parseChain(reader, left, key, depth);
      else left = call(operator.name, [left, parseAfterToken(reader, depth, operator.binding)], key);
    } else if (PREDICATE_WORDS.has(key) && Binding.comparison > binding) {
      depth = deeper(depth);
      left = parsePredicate(reader, left, depth);
    } else return left;
  }
}

function deeper(depth: number): number {
  checkLimit(depth + 1, MAX_SQL_NESTING, "nested levels");
  return depth + 1;
}

function parseAfterToken(reader: TokenReader, depth: number, binding: number): Expression {
  reader.next();
  return parseExpression(reader, depth, binding);
}

/** A run of ANDs or of ORs is one call, whatever its brackets. */
function parseChain(reader: TokenReader, first: Expression, key: string, depth: number): Expression {
  const name = key === "AND" ? "and" : "or";
  const operands = first.kind === "call" && first.name === name ? first.args : [first];
  while (reader.accept(key)) {
    const next = parseExpression(reader, depth, Binding[name]);
    for (const operand of next.kind === "call" && next.name === name ? next.args : [next]) operands.push(operand);
  }
  return call(name, operands);
}

function parsePredicate(reader: TokenReader, subject: Expression, depth: number): Expression {
  const side = (): Expression => parseExpression(reader, depth, Binding.comparison);
  if (reader.accept("IS")) {
    const is = reader.accept("NOT") ? "isnot" : "is";
    if (reader.accept("DISTINCT")) {
      reader.expect("FROM");
      return call(`${is}distinctfrom`, [subject, side()]);
    }
    const state = ["NULL", "TRUE", "FALSE"].find((word) => reader.accept(word)) ?? reader.fail("NULL, TRUE or FALSE");
    return call(is + state.toLowerCase(), [subject]);
  }
  const negated = reader.accept("NOT");
  if (reader.accept("IN")) {
    reader.expect("(");
    return call(negated ? "notin" : "in", [subject].concat(parseList(reader, depth, ")")));
  }
  let predicate: Expression;
  if (reader.accept("BETWEEN")) {
    const low = side();
    reader.expect("AND");
    predicate = call("between", [subject, low, side()]);
  } else {
    if (!reader.accept("LIKE") && !reader.accept("ILIKE")) reader.fail("IN, BETWEEN or LIKE");
    predicate = call("like", [subject, side()]);
    if (reader.accept("ESCAPE")) side();
  }
  return negated ? call("not", [predicate]) : predicate;
}

function parseList(reader: TokenReader, depth: number, close: string): Expression[] {
  const items: Expression[] = [];
  do checkLimit(items.push(parseExpression(reader, depth)), MAX_IN_VALUES, "values in a list");
  while (reader.accept(","));
  reader.expect(close);
  return items;
}

function parseOperand(reader: TokenReader, depth: number): Expression {
  const token = reader.peek();
  if (token.kind === "number") return literal(numberOf(reader.next().text));
  if (token.kind === "string") return literal(unquote(reader.next()));
  if (reader.atName()) return parseNamed(reader, depth);
  if (reader.accept("(")) {
    const items = parseList(reader, depth, ")");
    return items.length === 1 ? items[0] : call("row", items);
  }
  if (reader.accept("NOT")) return call("not", [parseExpression(reader, depth, Binding.not)]);
  if (reader.accept("+")) return parseExpression(reader, depth, Binding.sign);
  if (reader.accept("-")) return negate(parseExpression(reader, depth, Binding.sign));
  if (reader.accept("CASE")) return parseCase(reader, depth);
  if (reader.accept("NULL")) return literal(null);
  if (reader.accept("TRUE") || reader.accept("FALSE")) return literal(token.key === "TRUE");
  if (reader.accept("*")) return { kind: "column", name: "*" };
  return reader.fail("a column, a value or a function");
}

function numberOf(text: string): bigint | number {
  return parseInteger(text) ?? (/^\d+\.?$/.test(text) ? parseDecimalAsLong(text) : undefined) ?? Number(text);
}

function negate(operand: Expression): Expression {
  if (operand.kind === "literal" && typeof operand.value === "bigint") return literal(wrap(-operand.value));
  if (operand.kind === "literal" && typeof operand.value === "number") return literal(-operand.value);
  return call("minus", [literal(0n), operand], "-");
}

/** Its arguments are each condition with its result, and then the default. */
function parseCase(reader: TokenReader, depth: number): Expression {
  const tested = reader.peek().key === "WHEN" ? undefined : parseExpression(reader, depth);
  const parts: Expression[] = tested ? [tested] : [];
  while (reader.accept("WHEN")) {
    parts.push(parseExpression(reader, depth));
    reader.expect("THEN");
    parts.push(parseExpression(reader, depth));
  }
  parts.push(reader.accept("ELSE") ? parseExpression(reader, depth) : literal(null));
  reader.expect("END");
  return call(tested ? "switch" : "case", parts, "CASE");
}

function parseNamed(reader: TokenReader, depth: number): Expression {
  const token = reader.next();
  if (reader.peek().kind === "string") {
    if (TYPED_TEXT_PREFIXES.has(token.key)) return literal(unquote(reader.next()));
    if (token.key === "INTERVAL")
      return call("interval", [literal(unquote(reader.next())), literal(reader.name("a unit"))]);
  }
  if (token.key === "ARRAY" && reader.accept("["))
    return call("array", reader.accept("]") ? [] : parseList(reader, depth, "]"));
  if (reader.accept("(")) return parseCall(reader, unquote(token), depth);
  let name = unquote(token);
  for (;;) {
    if (reader.accept(".")) name += `.${unquote(reader.next())}`;
    else if (!reader.accept("[")) return { kind: "column", name };
    else {
      name += `[${unquote(reader.next())}]`;
      reader.expect("]");
    }
  }
}

function parseCall(reader: TokenReader, written: string, depth: number): Expression {
  reader.calls++;
  const name = written.toLowerCase().replaceAll("_", "");
  const args: Expression[] = [];
  if (!reader.accept(")")) {
    if (name === "trim") ["BOTH", "LEADING", "TRAILING"].some((word) => reader.accept(word));
    reader.accept("DISTINCT");
    do args.push(parseExpression(reader, depth));
    while (reader.accept(",") || reader.accept("FROM") || reader.accept("FOR"));
    if (reader.accept("AS")) args.push(literal(reader.skipBracketed()[0]?.key ?? ""));
    else reader.expect(")");
  }
  if (TAKES_BARE_UNIT.has(name) && args[0]?.kind === "column") args[0] = literal(args[0].name);
  if (reader.peek().key === "FILTER" && reader.peek(1).key === "(") {
    reader.position += 2;
    reader.skipBracketed();
  }
  return call(name, args, written);
}
