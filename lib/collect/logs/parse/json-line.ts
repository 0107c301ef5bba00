/** Lines that are one JSON object: Spark's structured log, its event log, and Log4j's JSON layouts. */

export type JsonLine = Record<string, unknown>;

const TIME_KEYS = ["ts", "@timestamp", "timestamp", "time", "timeMillis"];
const MESSAGE_KEYS = ["msg", "message"];

/** The object may follow a prefix, such as kubectl's timestamp. */
export function parseJsonLine(line: string): JsonLine | null {
  if (!line.trimEnd().endsWith("}")) return null;
  const start = line.indexOf('{"');
  if (start < 0) return null;
  try {
    return JSON.parse(line.slice(start));
  } catch {
    return null;
  }
}

export function field(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? (value as JsonLine)[key] : undefined;
}

export function messageOf(json: JsonLine): string | undefined {
  return MESSAGE_KEYS.map((key) => json[key]).find((value) => typeof value === "string");
}

/** Epoch milliseconds, or text for the log's clock to read. */
export function timeOf(json: JsonLine): number | string | undefined {
  const seconds = field(json.instant, "epochSecond");
  if (typeof seconds === "number") {
    return seconds * 1000 + Math.floor(Number(field(json.instant, "nanoOfSecond") ?? 0) / 1e6);
  }
  const candidates = [field(json["Task Info"], "Finish Time"), json.Timestamp, ...TIME_KEYS.map((key) => json[key])];
  return candidates.find((value) => typeof value === "string" || typeof value === "number");
}
