import { Problem } from "@/lib/http/problem";
import { parseExactly } from "./exact-json";
import { elementSpans, lineSpans, skipWhitespace, type Span, wholeSpan } from "./json-spans";

const MAX_RECORDS = 500_000;
const MAX_DEPTH = 64;
const MAX_CONTAINERS = 1_000_000;
const MAX_KEYS = 1_000_000;
const MAX_VALUES = 5_000_000;
const MAX_VALUES_IN_OTHER_BODIES = 100_000;
const BYTE_ORDER_MARK = Buffer.from("\uFEFF");

/** One record of a body: its value, or why it has none. */
export type Entry = { value: unknown; size: number } | { fault: string };

/** Throws a SyntaxError where the span is not JSON. */
function parseSpan(bytes: Buffer, { start, end, depth, containers, commas, keys, hasLongNumber }: Span): Entry {
  if (depth > MAX_DEPTH) return { fault: `is nested more than ${MAX_DEPTH} levels deep` };
  if (containers > MAX_CONTAINERS) return { fault: "holds more than 1,000,000 objects and arrays" };
  if (keys > MAX_KEYS) return { fault: "holds an object of more than 1,000,000 keys, such as segments" };
  if (commas >= MAX_VALUES) return { fault: "holds more than 5,000,000 values" };
  const value = hasLongNumber
    ? parseExactly(bytes.subarray(start, end))
    : JSON.parse(bytes.toString("utf8", start, end));
  return { value, size: end - start };
}

const withoutMark = (body: Buffer): Buffer => (body.subarray(0, 3).equals(BYTE_ORDER_MARK) ? body.subarray(3) : body);

const notJson = (error: unknown, advice = ""): Problem =>
  new Problem(400, `The body is not JSON in UTF-8: ${(error as Error).message}.${advice}`);

function listSpans(spans: Iterable<Span>): Span[] {
  const listed: Span[] = [];
  for (const span of spans) {
    if (listed.push(span) > MAX_RECORDS)
      throw new Problem(413, "The body holds more than 500,000 records. Send it in smaller parts.");
  }
  return listed;
}

/** The records of an NDJSON body. A line that does not parse costs only itself. */
export function* parseLines(body: Buffer): Generator<Entry> {
  const bytes = withoutMark(body);
  for (const span of listSpans(lineSpans(bytes))) {
    try {
      yield parseSpan(bytes, span);
    } catch (error) {
      yield { fault: `is not JSON: ${(error as Error).message}` };
    }
  }
}

/** The records of a JSON body: an array of them, or one. */
export function* parseRecords(body: Buffer): Generator<Entry> {
  const bytes = withoutMark(body);
  try {
    for (const span of listSpans(elementSpans(bytes))) yield parseSpan(bytes, span);
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw notJson(error, " For one record a line, send Content-Type: application/x-ndjson.");
  }
}

/** The body of any other endpoint, under the same limits and with fewer values. An empty one counts as `{}`. */
export function parseJsonBody(body: Buffer): unknown {
  const bytes = withoutMark(body);
  if (skipWhitespace(bytes, 0) === bytes.length) return {};
  const span = wholeSpan(bytes, 0, bytes.length);
  if (span.commas >= MAX_VALUES_IN_OTHER_BODIES) throw new Problem(413, "The body holds more than 100,000 values.");
  let entry: Entry;
  try {
    entry = parseSpan(bytes, span);
  } catch (error) {
    throw notJson(error);
  }
  if ("fault" in entry) throw new Problem(400, `The body ${entry.fault}.`);
  return entry.value;
}
