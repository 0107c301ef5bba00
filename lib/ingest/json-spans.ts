/** One JSON value within a body, measured before it is parsed: 64 MiB of brackets would take gigabytes to build. */
export interface Span {
  start: number;
  end: number;
  depth: number;
  /** Objects and arrays. */
  containers: number;
  commas: number;
  /** The most keys in any one object. */
  keys: number;
  /** Whether it has a number with more digits than a double is sure to hold. */
  hasLongNumber: boolean;
}

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT] = Buffer.from('"\\,:[]{');

// Bytes are sorted by table and counted by arithmetic, since a branch on each digit would be mispredicted.
const IN_NUMBER = 1;
const IS_COMMA = 2;
const IS_STRUCTURE = 4;
const CLASSES = new Uint8Array(256);
for (const byte of Buffer.from("0123456789.")) CLASSES[byte] = IN_NUMBER;
for (const byte of Buffer.from('":[]{}')) CLASSES[byte] = IS_STRUCTURE;
CLASSES[COMMA] = IS_COMMA;

/** One less than a power of two, so that the lengths of numbers can be joined with OR. */
const SAFE_DIGITS = 15;
const SHORT_STRING = 48;
/** For the object that is open at each level. Levels past the end go uncounted, and are too deep anyway. */
const keysAtLevel = new Int32Array(128);

/** The place of the quote that ends a string. A long string, such as a packed array, is searched natively. */
function endOfString(bytes: Buffer, start: number, limit: number): number {
  let at = start;
  while (at < limit) {
    const stop = Math.min(at + SHORT_STRING, limit);
    for (; at < stop; at += bytes[at] === BACKSLASH ? 2 : 1) if (bytes[at] === QUOTE) return at;
    at = bytes.indexOf(QUOTE, at);
    if (at === -1) break;
    while (bytes[at - 1] === BACKSLASH) at--;
    for (; bytes[at] === BACKSLASH; at += 2);
  }
  return limit;
}

/** Measures from `start` up to `limit`, or up to the comma or bracket that ends an array's element. */
function measure(bytes: Buffer, start: number, limit: number): Span {
  const classes = CLASSES;
  let level = 0;
  let depth = 0;
  let containers = 0;
  let commas = 0;
  let keys = 0;
  let lengths = 0;
  let at = start;
  for (; at < limit; at++) {
    const stops = level === 0 ? IS_STRUCTURE | IS_COMMA : IS_STRUCTURE;
    for (let digits = 0; at < limit; at++) {
      const kind = classes[bytes[at]];
      if (kind & stops) break;
      lengths |= digits = (digits + 1) & -(kind & IN_NUMBER);
      commas += kind >> 1; // 1 for IS_COMMA
    }
    if (at === limit) break;
    const byte = bytes[at];
    if (byte === QUOTE) {
      at = endOfString(bytes, at + 1, limit);
    } else if (byte === COLON) {
      if (level > 0 && ++keysAtLevel[level] > keys) keys = keysAtLevel[level];
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      containers++;
      if (++level > depth) depth = level;
      if (level < keysAtLevel.length) keysAtLevel[level] = 0;
    } else if (level-- === 0) {
      break;
    }
  }
  return { start, end: Math.min(at, limit), depth, containers, commas, keys, hasLongNumber: lengths > SAFE_DIGITS };
}

const NUMBER_BYTES = new Set(Buffer.from("0123456789.eE+-"));

/** Where the numbers are that take more characters than a double is sure to hold digits. */
export function* longNumbers(bytes: Buffer): Generator<[start: number, end: number]> {
  for (let at = 0; at < bytes.length; at++) {
    const start = at;
    if (bytes[at] === QUOTE) at = endOfString(bytes, at + 1, bytes.length);
    else if (NUMBER_BYTES.has(bytes[at])) {
      while (NUMBER_BYTES.has(bytes[at + 1])) at++;
      if (at - start >= SAFE_DIGITS) yield [start, at + 1];
    }
  }
}

export function skipWhitespace(bytes: Buffer, start: number, limit: number = bytes.length): number {
  let at = start;
  while (at < limit && bytes[at] <= 0x20 && bytes[at] !== 0) at++;
  return at;
}

/** Measures a stretch that should hold exactly one value. */
export const wholeSpan = (bytes: Buffer, start: number, end: number): Span => ({ ...measure(bytes, start, end), end });

/** The elements of a top-level array, or else the one value. Throws a SyntaxError if the array is not closed. */
export function* elementSpans(bytes: Buffer): Generator<Span> {
  let at = skipWhitespace(bytes, 0);
  if (bytes[at] !== OPEN_ARRAY) return yield wholeSpan(bytes, at, bytes.length);
  const first = skipWhitespace(bytes, at + 1);
  if (bytes[first] === CLOSE_ARRAY) at = first;
  else {
    do {
      const span = measure(bytes, at + 1, bytes.length);
      at = span.end;
      yield span;
    } while (bytes[at] === COMMA);
  }
  if (bytes[at] !== CLOSE_ARRAY) throw new SyntaxError("the array is not closed");
  if (skipWhitespace(bytes, at + 1) < bytes.length) throw new SyntaxError("something follows the array");
}

/** The lines that are not blank. */
export function* lineSpans(bytes: Buffer): Generator<Span> {
  for (let at = skipWhitespace(bytes, 0); at < bytes.length;) {
    const newline = bytes.indexOf(0x0a, at);
    const end = newline === -1 ? bytes.length : newline;
    yield wholeSpan(bytes, at, end);
    at = skipWhitespace(bytes, end);
  }
}
