/** What single messages of Celeborn, Spark and Flink state. A fact holds only what its own text says. */

export interface Total {
  bytes: string;
  crc32: number;
}

/** What is known of one read. */
export interface ReadFields {
  shuffleId?: number;
  partitionId?: number;
  startMapIndex?: number;
  endMapIndex?: number;
  written?: Total;
  read?: Total;
}

export interface FactFields extends ReadFields {
  appId?: string;
  appName?: string;
  jobId?: string;
  appShuffleId?: number;
  partitionType?: "REDUCE" | "MAP";
  numMappers?: number;
  numReducers?: number;
  workerHost?: string;
}

/** What each placeholder of a template matches. Every length is bounded, so a match cannot take long. */
const INTEGER = String.raw`-?\d{1,10}`;
const TOTAL = String.raw`CommitMetadata\{bytes=(-?\d{1,19}), crc=CelebornCRC32\{current=(${INTEGER})\}\}`;
const WORD = String.raw`\w(?:[\w.:-]{0,400}\w)?`;
const PLACEHOLDERS: Record<string, { pattern: string; value?: "number" | "text" | "total" }> = {
  n: { pattern: INTEGER },
  total: { pattern: TOTAL.replaceAll(/\((?!\?)/g, "(?:") },
  word: { pattern: WORD },
  text: { pattern: String.raw`[^\n".]{0,200}` },
  written: { pattern: TOTAL, value: "total" },
  read: { pattern: TOTAL, value: "total" },
  appId: { pattern: `(${WORD})`, value: "text" },
  workerHost: { pattern: `(${WORD})`, value: "text" },
  jobId: { pattern: "([0-9a-f]{32})", value: "text" },
  partitionType: { pattern: "(REDUCE|MAP)", value: "text" },
  appName: { pattern: String.raw`([^\n"]{1,400})`, value: "text" },
};
const NUMBER_FIELD = { pattern: `(${INTEGER})`, value: "number" } as const;

const RANGE = "[{startMapIndex}, {endMapIndex}]";

/** Failure texts. The odd spacing and the run-together words are Celeborn's. */
const FAILURES = [
  [
    "whole_mismatch",
    "CommitMetadata mismatch for shuffleId: {shuffleId} partitionId: {partitionId} expected: {written} actual: {read}",
  ],
  [
    "parts_mismatch",
    "AQE Partition {partitionId} failed validation checkwhile processing range startMapIndex: {startMapIndex} endMapIndex: {endMapIndex}ExpectedCommitMetadata {written}, ActualCommitMetadata {read}",
  ],
  [
    "ranges_exceed_mappers",
    "AQE Partition {partitionId} failed validation check while processing startMapIndex: {startMapIndex} endMapIndex: {endMapIndex} ActualCommitMetadata {read} > ExpectedTotalMapperCount {n}",
  ],
  [
    "range_conflict",
    "Commit Metadata for partition: {partitionId} not matching for sub-partition with startMapIndex: {startMapIndex} endMapIndex: {endMapIndex} previous count: {total} new count: {read}",
  ],
  [
    "range_overlap",
    "Encountered overlapping map range for partitionId: {partitionId} while processing range with startMapIndex: {startMapIndex} and endMapIndex: {endMapIndex}",
  ],
  ["range_invalid", "startMapIndex {startMapIndex} must be less than endMapIndex {endMapIndex}"],
  ["chunk_conflict", "Mismatch in metadata for the same chunk range on retry: {n} existing: {total} new: {read}"],
  ["chunk_count_changed", "total subpartition count mismatch for partitionId {partitionId} existing {n} new {n}"],
  ["chunk_index_negative", "index of sub-partition {n} must be greater than or equal to 0"],
  ["unknown_shuffle", "CommitMetadata map cannot be null for a registered shuffleId: %d [{shuffleId}]"],
  [
    "map_mismatch",
    `Integrity check failed for shuffle {shuffleId} map partition {partitionId} subpartitions ${RANGE}, expected {written} but read {read}.`,
  ],
  [
    "no_shuffle_metadata",
    `No write-side commit metadata recorded for shuffle {shuffleId} when validating map partition {partitionId} subpartitions ${RANGE}.`,
  ],
  [
    "no_map_partition_metadata",
    `No write-side commit metadata recorded for shuffle {shuffleId} map partition {partitionId} when validating subpartitions ${RANGE}.`,
  ],
  [
    "subpartition_range_invalid",
    `Invalid subpartition range ${RANGE} for shuffle {shuffleId} map partition {partitionId} with {n} subpartitions.`,
  ],
  ["codec_mismatch", "Checksum not equal! expected: {n}, actual: {n}."],
  ["codec_mismatch", "Original length corrupted! expected: {n}, actual: {n}."],
] as const;

/** Reads that did not fail. */
const OUTCOMES = [
  [
    "whole_match",
    "CommitMetadata matched for shuffleID : {shuffleId}, partitionId: {partitionId} expected: {written} actual: {read}",
  ],
  [
    "parts_match",
    "AQE Partition {partitionId} completed validation check , expectedCommitMetadata {written}, actualCommitMetadata {read}",
  ],
  [
    "check_skipped",
    `Integrity check skipped for shuffle {shuffleId} partition {partitionId} subpartitions ${RANGE} because the reader saw {text}`,
  ],
] as const;

/** Messages that say which application, shuffle or worker the others are about. */
const CONTEXT = [
  [
    "read_accepted",
    "reducerPartitionEnd successful for shuffleId{shuffleId}, partitionId{partitionId}. actual CommitMetadata: {read}",
  ],
  [
    "read_reported",
    "finish Partition call: shuffleId: {shuffleId}, partitionId: {partitionId}, startMapIndex: {startMapIndex} endMapIndex: {endMapIndex}, actualCommitMetadata: {read}",
  ],
  [
    "read_failed",
    "Failed to fill buffer from chunk. AppShuffleId {appShuffleId}, shuffleId {shuffleId}, partitionId {partitionId}",
  ],
  ["worker_location", "host-rpcPort-pushPort-fetchPort-replicatePort:{workerHost}-{n}-{n}-{n}-{n}"],
  ["fetch_failure", "Celeborn FetchFailure with shuffle id {appShuffleId}/{shuffleId} from worker {workerHost}"],
  ["fetch_failure", "Celeborn FetchFailure with shuffle id {appShuffleId}/{shuffleId}"],
  ["fetch_failure", "Celeborn FetchFailure appShuffleId/shuffleId: {appShuffleId}/{shuffleId}"],
  ["data_lost", "For shuffle {appId}-{shuffleId} partition data lost:"],
  ["shuffle_id_assigned", "generate new shuffleId {shuffleId} for appShuffleId {appShuffleId}"],
  ["shuffle_id_assigned", "reuse existing shuffleId {shuffleId} for appShuffleId {appShuffleId}"],
  [
    "shuffle_registered",
    "New shuffle request, shuffleId {shuffleId}, partitionType: {partitionType} numMappers: {numMappers}, numReducers: {numReducers}.",
  ],
  [
    "map_partition_assigned",
    "Assign for ({jobId}-{word}, {n}, {word}) resource ({shuffleId}, {n}, {n}, {partitionId})",
  ],
  ["app_id", "Created ShuffleClientImpl, appUniqueId: {appId}"],
  ["app_id", "CelebornAppId: {appId}"],
  ["app_id", "Connected to Spark cluster with app ID {appId}"],
  ["app_id", "Stop Application heartbeat {appId}"],
  ["app_started", "Submitted application: {appName}"],
] as const;

export type ReadReason = (typeof FAILURES | typeof OUTCOMES)[number][0];
export type FactKind = ReadReason | (typeof CONTEXT)[number][0];

export interface Fact {
  kind: FactKind;
  /** The message itself, without what surrounds it on its line. */
  text: string;
  fields: FactFields;
}

const FAILURE_KINDS = new Set<string>(FAILURES.map(([kind]) => kind));

export function isFailure(kind: string): kind is (typeof FAILURES)[number][0] {
  return FAILURE_KINDS.has(kind);
}

interface Message {
  kind: FactKind;
  regex: RegExp;
  captures: { field: string; value: "number" | "text" | "total" }[];
}

const MESSAGES = new Map<string, Message[]>();
for (const [kind, template] of [...FAILURES, ...OUTCOMES, ...CONTEXT]) {
  const opening = template.slice(0, template.indexOf("{"));
  MESSAGES.set(opening, [...(MESSAGES.get(opening) ?? []), compile(kind, template)]);
}

/** The fixed words that each known message begins with. */
export const FACT_OPENINGS = [...MESSAGES.keys()];

/** Reads the message that begins at `index` with the words `opening`. */
export function factAt(text: string, index: number, opening: string): Fact | null {
  for (const { kind, regex, captures } of MESSAGES.get(opening) ?? []) {
    regex.lastIndex = index;
    const match = regex.exec(text);
    if (!match) continue;
    const fields: Record<string, unknown> = {};
    let group = 1;
    for (const { field, value } of captures) {
      if (value === "total") fields[field] = { bytes: match[group++], crc32: Number(match[group++]) };
      else fields[field] = value === "number" ? Number(match[group++]) : match[group++];
    }
    return { kind, text: match[0], fields };
  }
  return null;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

function compile(kind: FactKind, template: string): Message {
  const captures: Message["captures"] = [];
  const pieces = template.split(/\{(\w+)\}/).map((piece, position) => {
    // Celeborn doubles some spaces, and a log that was pasted through a web page has lost that.
    if (position % 2 === 0) return escapeRegExp(piece).replaceAll(" ", " {1,2}");
    const { pattern, value } = PLACEHOLDERS[piece] ?? NUMBER_FIELD;
    if (value) captures.push({ field: piece, value });
    return pattern;
  });
  return { kind, regex: new RegExp(pieces.join(""), "y"), captures };
}
