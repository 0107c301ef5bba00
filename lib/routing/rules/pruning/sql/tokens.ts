import { checkLimit, MAX_SQL_TOKENS } from "../limits";
import { excerpt, Refused } from "../refusal";

export type Token = {
  kind: "word" | "quoted" | "string" | "number" | "symbol" | "invalid" | "end";
  /** As written. */
  text: string;
  /** What the grammar matches on: a word in upper case, a symbol as it is, and nothing for the rest. */
  key: string;
  isReserved: boolean;
  offset: number;
};

const SKIPPED = /\s+|(?:--|\/\/)[^\n\r]*|\/\*[^]*?\*\//y;
const UNQUOTED = [
  { kind: "word", pattern: /[\p{L}_$][\p{L}\p{N}\p{M}_$]*/uy },
  { kind: "number", pattern: /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy },
  { kind: "symbol", pattern: /<=|>=|<>|!=|\|\||\/(?![*/])|-(?!-)|[+*%=<>.;[\]]/y },
] as const;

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

function tokenOf(kind: Token["kind"], text: string, offset: number): Token {
  const key = kind === "word" ? text.toUpperCase() : kind === "symbol" ? text : "";
  return { kind, text, key, isReserved: kind === "word" && RESERVED.has(key), offset };
}

/** Undefined at white space, a comment, or what cannot be read. */
function readToken(sql: string, offset: number): Token | undefined {
  const first = sql[offset];
  if (first === "," || first === "(" || first === ")") return tokenOf("symbol", first, offset);
  if (first === "'" || first === '"' || first === "`") {
    const end = endOfQuoted(sql, offset);
    return end ? tokenOf(first === "'" ? "string" : "quoted", sql.slice(offset, end), offset) : undefined;
  }
  for (const { kind, pattern } of UNQUOTED) {
    const end = endOfMatch(pattern, sql, offset);
    if (end) return tokenOf(kind, sql.slice(offset, end), offset);
  }
  return undefined;
}

/**
 * Fills `tokens`, so that what came before a failure may still name the table. From the first thing that cannot be
 * read, the rest is one invalid token.
 */
export function tokenise(sql: string, tokens: Token[]): void {
  for (let offset = 0; offset < sql.length;) {
    if (sql[offset] === " ") offset++;
    else {
      const found = readToken(sql, offset);
      const skipTo = found ? 0 : endOfMatch(SKIPPED, sql, offset);
      if (skipTo) offset = skipTo;
      else {
        const token = found ?? tokenOf("invalid", sql.slice(offset), offset);
        checkLimit(tokens.push(token), MAX_SQL_TOKENS, "words, values and symbols");
        offset += token.text.length;
      }
    }
  }
}

export function unquote({ kind, text }: Token): string {
  return kind === "string" || kind === "quoted" ? text.slice(1, -1).replaceAll(text[0] + text[0], text[0]) : text;
}

/** The words that this grammar needs. Any other may be a name, as what Pinot reserves differs between releases. */
export const RESERVED: ReadonlySet<string> = new Set(
  `SELECT DISTINCT FROM WHERE GROUP BY HAVING ORDER LIMIT AS AND OR NOT IN IS BETWEEN LIKE NULL TRUE FALSE
   CASE WHEN THEN ELSE JOIN ON UNION INTERSECT EXCEPT ASC DESC`.split(/\s+/),
);

const END: Token = tokenOf("end", "", -1);

export class TokenReader {
  position = 0;
  /** Function calls read so far. */
  calls = 0;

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
    const { kind, isReserved } = this.peek();
    return kind === "quoted" || (kind === "word" && !isReserved);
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
