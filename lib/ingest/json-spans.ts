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

const [QUOTE, BACKSLASH, COMMA, COLON, POINT, ZERO, NINE, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,:.09[]{}');

const SAFE_DIGITS = 15;
/** For the object that is open at each level. Levels past the end go uncounted, and are too deep anyway. */
const keysAtLevel = new Int32Array(128);

/** Measures from `start` up to `limit`, or up to the comma or bracket that ends an array's element. */
export function measure(bytes: Buffer, start: number, limit: number): Span {
  let [level, depth, containers, commas, keys, digits, hasLongNumber] = [0, 0, 0, 0, 0, 0, false];
  let at = start;
  for (; at < limit; at++) {
    const byte = bytes[at];
    if (byte >= ZERO && byte <= NINE) {
      if (++digits > SAFE_DIGITS) hasLongNumber = true;
      continue;
    }
    if (byte !== POINT) digits = 0;
    if (byte === QUOTE) {
      for (at++; at < limit && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === COMMA) {
      if (level === 0) break;
      commas++;
    } else if (byte === COLON) {
      if (level > 0 && ++keysAtLevel[level] > keys) keys = keysAtLevel[level];
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      containers++;
      if (++level > depth) depth = level;
      if (level < keysAtLevel.length) keysAtLevel[level] = 0;
    } else if ((byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) && level-- === 0) {
      break;
    }
  }
  return { start, end: Math.min(at, limit), depth, containers, commas, keys, hasLongNumber };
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
