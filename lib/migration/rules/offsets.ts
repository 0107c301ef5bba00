import { isInteger, parse } from "lossless-json";
import { isObject } from "@/lib/shared/is-object";

/** Where a source stands, as far as the text of its offset tells. */
export type Position =
  | { kind: "file" | "counter"; value: bigint }
  | { kind: "rate"; counters: Map<string, bigint> }
  | { kind: "kafka"; topics: string[]; counters: Map<string, bigint> }
  | { kind: "delta"; tableId: string; version: bigint; index: bigint; inSnapshot: boolean }
  | { kind: "other" };

/** How one offset relates to an earlier one. `narrowed` lost a partition; `replaced` is another Delta table. */
export type Movement = "same" | "forward" | "backward" | "narrowed" | "replaced" | "changed";

export const DELTA_VERSION_START = -100n;
const KAFKA_TOPIC = /^[\w.-]+$/;

/** Integers become BigInt. An offset that cannot be read exactly stays text, so it only equals itself. */
function exactValue(offset: string): unknown {
  try {
    return parse(offset, null, (digits) => (isInteger(digits) ? BigInt(digits) : Number(digits)));
  } catch {
    return offset;
  }
}

function kafkaPosition(offset: Record<string, unknown>): Position | null {
  const counters = new Map<string, bigint>();
  for (const [topic, partitions] of Object.entries(offset)) {
    if (!KAFKA_TOPIC.test(topic) || !isObject(partitions)) return null;
    for (const [partition, next] of Object.entries(partitions)) {
      if (!/^\d+$/.test(partition) || typeof next !== "bigint") return null;
      counters.set(`${topic}/${partition}`, next);
    }
  }
  return counters.size > 0 ? { kind: "kafka", topics: Object.keys(offset).sort(), counters } : null;
}

function ratePosition(offset: Record<string, unknown>): Position | null {
  if (typeof offset.offset === "bigint" && "timestamp" in offset && Object.keys(offset).length === 2) {
    return { kind: "rate", counters: new Map([["offset", offset.offset]]) };
  }
  const counters = new Map<string, bigint>();
  for (const [partition, progress] of Object.entries(offset)) {
    if (!isObject(progress) || typeof progress.value !== "bigint" || !("runTimeMs" in progress)) return null;
    counters.set(partition, progress.value);
  }
  return counters.size > 0 ? { kind: "rate", counters } : null;
}

export function positionOf(offset: string): Position {
  const value = exactValue(offset);
  if (typeof value === "bigint") return { kind: "counter", value };
  if (!isObject(value)) return { kind: "other" };
  if (typeof value.logOffset === "bigint") return { kind: "file", value: value.logOffset };

  const { reservoirId, reservoirVersion, index } = value;
  if (typeof reservoirId === "string" && typeof reservoirVersion === "bigint" && typeof index === "bigint") {
    return {
      kind: "delta",
      tableId: reservoirId,
      version: reservoirVersion,
      // Delta spells the start of a version both ways, and its schema-change markers (-20, -19) come after it.
      index: index === -1n ? DELTA_VERSION_START : index,
      inSnapshot: value.isStartingVersion === true,
    };
  }
  return kafkaPosition(value) ?? ratePosition(value) ?? { kind: "other" };
}

function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (!isObject(value)) return typeof value === "string" ? JSON.stringify(value) : String(value);
  return `{${Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}

/** Text that is equal for two offsets exactly when they mean the same place. */
export function identityOf(offset: string | null): string {
  if (offset === null) return "-";
  const position = positionOf(offset);
  // The oldest file sources wrote their log offset as a bare number.
  if ("value" in position) return String(position.value);
  if (position.kind === "delta") return `delta ${position.tableId} ${position.version} ${position.index}`;
  try {
    return canonical(exactValue(offset));
  } catch {
    // Nested too deeply to walk.
    return offset;
  }
}

function direction(before: bigint, after: bigint): Movement {
  if (before === after) return "same";
  return after > before ? "forward" : "backward";
}

function compareCounters(before: Map<string, bigint>, after: Map<string, bigint>): Movement {
  const moves = [...before].map(([key, value]) => {
    const next = after.get(key);
    return next === undefined ? "narrowed" : direction(value, next);
  });
  if (moves.includes("backward")) return "backward";
  if (moves.includes("narrowed")) return "narrowed";
  return moves.includes("forward") || after.size > before.size ? "forward" : "changed";
}

export function compareOffsets(beforeText: string, afterText: string): Movement {
  if (beforeText === afterText || identityOf(beforeText) === identityOf(afterText)) return "same";
  const before = positionOf(beforeText);
  const after = positionOf(afterText);
  if ("value" in before && "value" in after) return direction(before.value, after.value);
  if ("counters" in before && "counters" in after && before.kind === after.kind) {
    return compareCounters(before.counters, after.counters);
  }
  if (before.kind === "delta" && after.kind === "delta") {
    if (before.tableId !== after.tableId) return "replaced";
    return before.version === after.version
      ? direction(before.index, after.index)
      : direction(before.version, after.version);
  }
  return "changed";
}

const PARTITIONS_NAMED = 5;

/** Two offsets, cut down to the Kafka partitions that went back, since a topic can have thousands. */
export function rewoundPart(beforeText: string, afterText: string): { before: string; after: string } {
  const [before, after] = [positionOf(beforeText), positionOf(afterText)];
  if (before.kind !== "kafka" || after.kind !== "kafka") return { before: beforeText, after: afterText };
  const rewound = [...before.counters]
    .filter(([key, value]) => (after.counters.get(key) ?? value) < value)
    .map(([key]) => key);
  const named = rewound.slice(0, PARTITIONS_NAMED);
  const rest = rewound.length > named.length ? `, and ${rewound.length - named.length} more` : "";
  const describe = (counters: Map<string, bigint>): string =>
    named.map((key) => `${key} at ${counters.get(key)}`).join(", ") + rest;
  return { before: describe(before.counters), after: describe(after.counters) };
}

/** The last entry of its own log that a file source has read, or null for any other source. */
export function logOffsetOf(offset: string | null): number | null {
  const position = offset === null ? null : positionOf(offset);
  return position?.kind === "file" ? Number(position.value) : null;
}
