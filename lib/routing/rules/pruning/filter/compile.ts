// From a WHERE clause to the filter that the optimisers get: constants evaluated, names fixed, literals on the right.
import { excerpt, Refused, reject } from "../refusal";
import type { Table } from "../schema";
import { call, columnsOf, type Expression, literal, toSql, type Value } from "../sql/expression";
import { constant, type Filter, junction, not, OTHER } from "./filter";
import { type Broker, evaluate } from "./functions";

/** Replaces columns, then evaluates each call whose arguments are all literals, from the inside out. */
export function fold(expression: Expression, broker: Broker, resolve: (column: string) => Expression): Expression {
  if (expression.kind === "literal") return expression;
  if (expression.kind === "column") return resolve(expression.name);
  const args = expression.args.map((argument) => fold(argument, broker, resolve));
  const values = literalValues(args);
  const value = values && evaluate(expression.name, values, broker);
  return value === undefined ? call(expression.name, args, expression.written) : literal(value);
}

function literalValues(expressions: Expression[]): Value[] | undefined {
  return expressions.every((expression) => expression.kind === "literal")
    ? expressions.map(({ value }) => value)
    : undefined;
}

/** Gives a column the schema's spelling, without the table's name in front. */
export function columnResolver(tableName: string, { spellings }: Table): (column: string) => Expression {
  return (written) => {
    let name = written.toLowerCase();
    if (name.includes(".")) {
      const qualified = tableName.toLowerCase().replace(/_(offline|realtime)$/, "");
      const prefix = [qualified, qualified.split(".").at(-1)].find((table) => name.startsWith(`${table}.`));
      if (prefix) name = name.slice(prefix.length + 1);
    }
    return { kind: "column", name: spellings.get(name) ?? name };
  };
}

const MIRRORED = new Map([
  ["equals", "equals"],
  ["notequals", "notequals"],
  ["lessthan", "greaterthan"],
  ["lessthanorequal", "greaterthanorequal"],
  ["greaterthan", "lessthan"],
  ["greaterthanorequal", "lessthanorequal"],
]);

export function toFilter(expression: Expression, table: Table): Filter {
  if (expression.kind === "column") return OTHER;
  if (expression.kind === "literal")
    return typeof expression.value === "boolean" ? constant(expression.value) : cannotEvaluate(expression);
  const { name, args } = expression;
  if (name === "and" || name === "or")
    return junction(
      name,
      args.map((child) => toFilter(child, table)),
    );
  if (name === "not" && args.length === 1) return not(toFilter(args[0], table));
  if (isConstant(expression)) return cannotEvaluate(expression);

  const mirrored = MIRRORED.get(name);
  if (mirrored && args.length === 2) {
    const [left, right] = args;
    if (isConstant(left)) return toPredicate(mirrored, [right, left], table);
    // The broker compares the difference of two sides with zero, and sees through `a - a` only for = and !=.
    const isDifference =
      left.kind === "call" && left.name === "minus" && right.kind === "literal" && right.value === 0n;
    const [a, b] = isDifference ? left.args : args;
    if (mirrored === name && b && !isConstant(b) && toSql(a) === toSql(b)) return constant(name === "equals");
    return isConstant(right) ? toPredicate(name, args, table) : OTHER;
  }
  const takesLiterals = name === "in" || name === "notin" || (name === "between" && args.length === 3);
  return takesLiterals ? toPredicate(name, args, table) : OTHER;
}

/** The broker has no scalar form of these, so it leaves them to the servers even when every argument is a literal. */
const NEVER_EVALUATED = new Set(["timeconvert", "in", "notin"]);

function isConstant(expression: Expression): boolean {
  if (expression.kind !== "call") return expression.kind === "literal";
  return !NEVER_EVALUATED.has(expression.name) && expression.args.every(isConstant);
}

function cannotEvaluate(expression: Expression): never {
  throw new Refused(
    "unknowable",
    `shufflewatch cannot evaluate ${excerpt(toSql(expression))}, which decides the routing`,
  );
}

function toPredicate(name: string, args: Expression[], { time }: Table): Filter {
  const [subject] = args;
  const operands = args.slice(1);
  const values = literalValues(operands);
  if (!values) {
    if (!operands.every(isConstant)) reject(`IN and BETWEEN take only literals after ${excerpt(toSql(subject))}`);
    const unevaluated = operands.find(({ kind }) => kind === "call") ?? subject;
    return time && columnsOf(subject).has(time.name) ? cannotEvaluate(unevaluated) : OTHER;
  }
  if (values.includes(null))
    reject(`${excerpt(toSql(subject))} is compared with NULL; Pinot takes only IS NULL and IS NOT NULL`);
  const [value] = values;
  if (name === "in") return { op: "in", subject, values };
  if (name === "notin") return OTHER;
  if (name === "equals" || name === "notequals")
    return { op: name === "equals" ? "equals" : "differs", subject, value };
  if (name === "between")
    return { op: "range", subject, lower: { value, inclusive: true }, upper: { value: values[1], inclusive: true } };
  const bound = { value, inclusive: name.endsWith("orequal") };
  return name.startsWith("greater") ? { op: "range", subject, lower: bound } : { op: "range", subject, upper: bound };
}
