import { excerpt, Refused } from "../refusal";

export type Token = {
  kind: "word" | "quoted" | "string" | "number" | "symbol" | "invalid" | "end";
  /** As written. */
  text: string;
  /** What the grammar matches on: a word in upper case, a symbol as it is, and nothing for the rest. */
  key: string;
  offset: number;
};

const SKIPPED = /\s+|(?:--|\/\/)[^\n\r]*|\/\*[^]*?\*\//y;
const WORD = /[\p{L}_$][\p{L}\p{N}\p{M}_$]*/uy;
const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy;
const SYMBOL = /<=|>=|<>|!=|\|\||\/(?!\*)|[-+*%=<>(),.;[\]]/y;

function endOfMatch(pattern: RegExp, sql: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.test(sql) ? pattern.lastIndex : 0;
}

/** Inside quotes, the quote mark is written twice. Gives 0 if they are never closed. */
function endOfQuoted(sql: string, offset: number): number {
  const quote = sql[offset];
  let end = offset;
  do end = sql.indexOf(quote, end + 1) + 1;
  while (end > 0 && sql[end] === quote);
  return end;
}

function readToken(sql: string, offset: number): Token {
  const first = sql[offset];
  let end = endOfMatch(WORD, sql, offset);
  if (end) {
    const text = sql.slice(offset, end);
    return { kind: "word", text, key: text.toUpperCase(), offset };
  }
  end = endOfMatch(NUMBER, sql, offset);
  if (end) return { kind: "number", text: sql.slice(offset, end), key: "", offset };
  end = first === "'" || first === '"' || first === "`" ? endOfQuoted(sql, offset) : 0;
  if (end) return { kind: first === "'" ? "string" : "quoted", text: sql.slice(offset, end), key: "", offset };
  const text = sql.slice(offset, endOfMatch(SYMBOL, sql, offset));
  return text
    ? { kind: "symbol", text, key: text, offset }
    : { kind: "invalid", text: sql.slice(offset), key: "", offset };
}

/** From the first thing that cannot be read, the rest is one invalid token; what came before may still name the table. */
export function tokenise(sql: string): Token[] {
  const tokens: Token[] = [];
  for (let offset = 0; offset < sql.length;) {
    const skipTo = endOfMatch(SKIPPED, sql, offset);
    if (skipTo) offset = skipTo;
    else {
      const token = readToken(sql, offset);
      tokens.push(token);
      offset += token.text.length;
    }
  }
  return tokens;
}

export function unquote({ kind, text }: Token): string {
  return kind === "string" || kind === "quoted" ? text.slice(1, -1).replaceAll(text[0] + text[0], text[0]) : text;
}

/** The words that this grammar needs. Any other may be a name, as what Pinot reserves differs between releases. */
export const RESERVED: ReadonlySet<string> = new Set(
  `SELECT DISTINCT FROM WHERE GROUP BY HAVING ORDER LIMIT AS AND OR NOT IN IS BETWEEN LIKE NULL TRUE FALSE
   CASE WHEN THEN ELSE JOIN ON UNION INTERSECT EXCEPT ASC DESC`.split(/\s+/),
);

const END: Token = { kind: "end", text: "", key: "", offset: -1 };

export class TokenReader {
  position = 0;

  constructor(readonly tokens: readonly Token[]) {}

  peek(ahead = 0): Token {
    return this.tokens[this.position + ahead] ?? END;
  }

  next(): Token {
    return this.tokens[this.position++] ?? END;
  }

  accept(key: string): boolean {
    const matches = this.peek().key === key;
    if (matches) this.position++;
    return matches;
  }

  expect(key: string): void {
    if (!this.accept(key)) this.fail(key);
  }

  atName(): boolean {
    const { kind, key } = this.peek();
    return kind === "quoted" || (kind === "word" && !RESERVED.has(key));
  }

  name(expected: string): string {
    return this.atName() ? unquote(this.next()) : this.fail(expected);
  }

  /** Reads up to and including the bracket that closes one already read. */
  skipBracketed(): Token[] {
    const start = this.position;
    for (let depth = 1; depth > 0;) {
      if (this.peek().kind === "end") this.fail(")");
      const { key } = this.next();
      depth += Number(key === "(") - Number(key === ")");
    }
    return this.tokens.slice(start, this.position - 1);
  }

  fail(expected: string): never {
    const { kind, text, offset } = this.peek();
    const found = kind === "end" ? "the SQL ends" : `found ${excerpt(text, 40)} at character ${offset + 1}`;
    throw new Refused("unreadable", `Expected ${expected}, but ${found}`);
  }
}
