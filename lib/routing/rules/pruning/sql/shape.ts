import type { Token } from "./tokens";

const UNSPACED = new Set("),.[]");

function isValue(token: Token | undefined): boolean {
  return token?.kind === "number" || token?.kind === "string";
}

function isSpaced(previous: Token, token: Token): boolean {
  if (previous.key === "(" || previous.key === "." || previous.key === "[") return false;
  if (token.key === "(") return previous.kind !== "word" || previous.isReserved;
  return token.kind !== "symbol" || !UNSPACED.has(token.key);
}

/** The statement with `?` for each value or list of values, so that queries which differ only in those are alike. */
export function shapeOf(tokens: readonly Token[]): string {
  let shape = "";
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i];
    if (i > 0 && isSpaced(tokens[i - 1], token)) shape += " ";
    if (isValue(token)) {
      shape += "?";
      while (tokens[i + 1]?.key === "," && isValue(tokens[i + 2])) i += 2;
    } else shape += token.isReserved ? token.key : token.text;
  }
  return shape;
}
