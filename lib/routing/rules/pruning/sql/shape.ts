import { RESERVED, type Token } from "./tokens";

function isValue(token: Token | undefined): boolean {
  return token?.kind === "number" || token?.kind === "string";
}

function isSpaced(previous: Token, token: Token): boolean {
  if (previous.key === "(" || previous.key === "." || previous.key === "[") return false;
  if (token.key === "(") return previous.kind !== "word" || RESERVED.has(previous.key);
  return token.kind !== "symbol" || !"),.[]".includes(token.key);
}

/** The statement with `?` for each value or list of values, so that queries which differ only in those are alike. */
export function shapeOf(tokens: readonly Token[]): string {
  const parts: string[] = [];
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i];
    if (i > 0 && isSpaced(tokens[i - 1], token)) parts.push(" ");
    if (isValue(token)) {
      parts.push("?");
      while (tokens[i + 1]?.key === "," && isValue(tokens[i + 2])) i += 2;
    } else parts.push(RESERVED.has(token.key) ? token.key : token.text);
  }
  return parts.join("");
}
