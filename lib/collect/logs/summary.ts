import { counted } from "@/lib/collect/common/wording";
import { grouped } from "@/lib/shared/counts";
import { DAY_MS } from "@/lib/shared/units";
import type { Counts, Harvest } from "./parse/harvest";
import { MAX_LINE_BYTES } from "./parse/log-reader";
import type { LoggedRead } from "./parse/sightings";

const FAILURE_WORDS: Partial<Record<LoggedRead["reason"], string>> = {
  whole_mismatch: "other bytes were read than written",
  parts_mismatch: "its parts add up to other bytes than were written",
  map_mismatch: "other bytes were read than written",
  codec_mismatch: "a stored batch failed the codec's own checksum",
  range_conflict: "a retry read other bytes than the first try",
  chunk_conflict: "a retry read other bytes than the first try",
  unknown_shuffle: "Celeborn had no record of what was written",
  no_shuffle_metadata: "Celeborn had no record of what was written",
  no_map_partition_metadata: "Celeborn had no record of what was written",
};

export interface SummarySettings {
  timeZone: string;
  /** Set if nobody named the broker. */
  defaultBroker?: string;
}

/** What was found, as sentences. The command and the upload form show the same ones. */
export function summarise(harvest: Harvest, settings: SummarySettings): string[] {
  const { counts, failures } = harvest;
  const found = [
    counted(counts.failures, "failed shuffle read"),
    counted(counts.matches, "matching read"),
    counted(counts.skippedChecks, "skipped check"),
    counted(counts.queries, "Pinot query", "Pinot queries"),
  ].filter((part) => part !== "");
  const read = describeSize(counts.bytes);
  const unlisted = counts.failures - failures.length;
  return [
    found.length > 0
      ? `Found ${new Intl.ListFormat("en").format(found)} in ${read}.`
      : `Found nothing in ${read}: no result of Celeborn's integrity check and no Pinot query.`,
    ...failures.map(describeFailure),
    unlisted > 0 && `${counted(unlisted, "more failed read")} not listed here.`,
    found.length === 0 && counts.acceptedReads === 0 && WHY_NOTHING,
    ...caveats(harvest, settings),
  ].filter((line) => typeof line === "string");
}

const WHY_NOTHING =
  "That is not a pass. Celeborn's check is off by default, Spark logs matches at INFO on the driver only, Flink " +
  "never logs a match, and Pinot's QueryLogger writes at INFO.";

function caveats(
  { counts, zoneAssumed, span, now }: Harvest,
  { timeZone, defaultBroker }: SummarySettings,
): (string | false)[] {
  const ifAny = (key: keyof Counts, sentence: (count: string) => string): string | false =>
    counts[key] > 0 && sentence(grouped(counts[key]));
  return [
    ifAny(
      "acceptedReads",
      (n) => `Reads that an executor calls successful: ${n}. Only the driver's log proves a match.`,
    ),
    ifAny("unplacedMatches", (n) => `Matching split reads left out because their line names no shuffle: ${n}.`),
    ifAny(
      "withoutApplication",
      (n) => `Reads filed under "unknown application", as no application id was found or given: ${n}.`,
    ),
    ifAny("fetchFailures", (n) => `Mentions of a failed fetch with no integrity failure behind it, left out: ${n}.`),
    ifAny(
      "lostCommits",
      (n) => `Reports of partition data lost at commit, which is no checksum failure, left out: ${n}.`,
    ),
    ifAny("droppedQueries", (n) => `Queries that the broker's rate limit kept out of its log: ${n}.`),
    ifAny("brokenQueries", (n) => `Query lines that are cut short or in an unknown format, left out: ${n}.`),
    ifAny("queriesWithoutTime", (n) => `Queries with no readable date, judged as if they ran just now: ${n}.`),
    ifAny("overlongLines", (n) => `Lines over ${describeSize(MAX_LINE_BYTES)}, read only up to there: ${n}.`),
    span.from < now() - DAY_MS &&
      `The records go back to ${new Date(span.from).toISOString().slice(0, 10)}. The dashboard opens on the last 24 hours.`,
    zoneAssumed && `Times without a zone were read as ${timeZone}.`,
    counts.queries > 0 && defaultBroker !== undefined && `No broker name was given, so "${defaultBroker}" is used.`,
  ];
}

function describeFailure({ appId, shuffleId, shuffleIdGuessed, partitionId, reason }: LoggedRead): string {
  const shuffle = `shuffle ${shuffleId}${shuffleIdGuessed ? " (a guess: the log does not say)" : ""}`;
  const place = [appId, shuffle, ...(partitionId === undefined ? [] : [`partition ${partitionId}`])];
  return `${place.join(", ")}: ${FAILURE_WORDS[reason] ?? "Celeborn refused the reader's report"}.`;
}

export function describeSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 3);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["bytes", "KiB", "MiB", "GiB"][power]}`;
}
