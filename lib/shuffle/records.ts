import { z } from "zod";
import type { Received } from "@/lib/area";
import { count, int32, int64, mustBe, name, recordOf } from "@/lib/ingest/fields";
import { grouped } from "@/lib/shared/counts";
import { byteCountArray, CHECKSUM_RULE, checksumArray, isChecksum } from "./arrays";
import { MAX_COUNT, MAX_MESSAGE, MAX_PLACES } from "./limits";
import { type Reason, VERDICT_OF_REASON, WHOLE } from "./rules/verdicts";

const flag = z.boolean(mustBe("true or false"));
const size = count.max(MAX_COUNT, `must be at most ${grouped(MAX_COUNT)}`);
const partitionType = z.enum(["REDUCE", "MAP"], mustBe("REDUCE or MAP"));
const checksum = z
  .number(mustBe("a 32-bit integer"))
  .refine(isChecksum, CHECKSUM_RULE)
  .overwrite((value) => value | 0);
const byteCount = int64.transform(String);
const total = z.object({ crc32: checksum, bytes: byteCount }, mustBe("an object with crc32 and bytes"));

/** Cut rather than refused: Celeborn's message about an overlap lists every stored range. */
const message = z.string(mustBe("a string")).overwrite((value) => value.slice(0, MAX_MESSAGE));

/** A name that only describes something, so an empty one is taken as none. */
const label = z.preprocess((value) => (value === "" ? undefined : value), name.optional()).optional();

const key = { appId: name, shuffleId: int32 };
const ordered = { ...key, seq: count.max(WHOLE - 1).optional() };
const span = { startMapIndex: int32.default(0), endMapIndex: int32.default(WHOLE) };
const labels = { engine: label, appName: label, appShuffleId: int32.optional(), jobId: label };

const registeredRecord = recordOf("shuffle.registered", {
  ...ordered,
  partitionType,
  numMappers: size,
  numPartitions: size.optional(),
  integrityCheckEnabled: flag.default(true),
  optimizeSkewedPartitionRead: flag.default(true),
  pushReplicateEnabled: flag.optional(),
  celebornVersion: label,
  ...labels,
}).describe("Celeborn has registered a shuffle. Without this record, the defaults hold.");

const mapperRecord = recordOf("shuffle.mapper", {
  ...ordered,
  mapId: int32,
  attemptId: int32,
  numMappers: size,
  numPartitions: size,
  partitionId: int32.default(-1).describe("The map partition, under MAP."),
  crc32PerPartition: checksumArray,
  bytesWrittenPerPartition: byteCountArray,
  won: flag.optional().describe("False if Celeborn ignored this attempt, or under MAP could not commit it."),
}).describe("What one attempt of a map task wrote.");

const readerRecord = recordOf("shuffle.reader", {
  ...ordered,
  partitionId: int32,
  ...span,
  crc32: checksum,
  bytesWritten: byteCount.describe("What was read, despite Celeborn's name for it."),
  upstream: z
    .object({ ok: flag, message: message.nullish() }, mustBe("an object with ok"))
    .optional()
    .describe("Celeborn's own answer."),
  task: label,
  host: label,
  worker: label,
}).describe("What one reader got of one partition.");

const expiredRecord = recordOf("shuffle.expired", ordered).describe("Celeborn has dropped the shuffle's state.");

const LOGGED_REASONS = (Object.keys(VERDICT_OF_REASON) as Reason[]).filter(
  (reason) => reason !== "waiting" && reason !== "evidence_removed",
);

const loggedRecord = recordOf("shuffle.logged", {
  ...key,
  reason: z.enum(LOGGED_REASONS, mustBe(`one of ${LOGGED_REASONS.join(", ")}`)),
  partitionId: int32.optional(),
  ...span,
  written: total.optional(),
  read: total.optional(),
  message: message.optional(),
  tasks: z.array(name, mustBe("an array of names")).max(MAX_PLACES, `must hold at most ${MAX_PLACES} tasks`).optional(),
  host: label,
  worker: label,
  shuffleIdGuessed: flag.optional().describe("The line named no shuffle, and the id comes from lines nearby."),
  partitionType: partitionType.optional(),
  numMappers: size.optional(),
  numPartitions: size.optional(),
  ...labels,
}).describe("What a log line says of one read. It needs no mappers and no seq.");

const progressRecord = recordOf("shuffle.progress", { ...key, records: count }).describe(
  "How many records of this shuffle have been given a seq so far, so that a lost tail shows.",
);

const applicationRecord = recordOf("shuffle.application", {
  appId: name,
  jobId: label,
  appName: label,
  engine: label,
  celebornVersion: label,
  integrityCheckEnabled: flag.optional(),
  ended: z.enum(["succeeded", "failed", "killed"], mustBe("succeeded, failed or killed")).optional(),
}).describe("Facts about a Spark application or one Flink job. A newer record overrides what it states.");

const recordsOfOneShuffle = [
  registeredRecord,
  mapperRecord,
  readerRecord,
  expiredRecord,
  loggedRecord,
  progressRecord,
] as const;
export const shuffleRecords = [...recordsOfOneShuffle, applicationRecord] as const;

export type ShuffleRecord = Received<z.output<(typeof recordsOfOneShuffle)[number]>>;
export type ApplicationRecord = Received<z.output<typeof applicationRecord>>;
export type ApplicationFacts = Omit<ApplicationRecord, "type" | "cluster" | "time" | "appId" | "jobId">;

/** A report is a record without its shuffle, its place and its time. */
type ReportOf<Schema extends z.ZodType> = Omit<z.output<Schema>, "cluster" | "time" | "appId" | "shuffleId" | "seq">;

export type RegisteredReport = ReportOf<typeof registeredRecord>;
export type ReaderReport = ReportOf<typeof readerRecord>;
export type LoggedReport = ReportOf<typeof loggedRecord>;

/** The arrays are kept apart, as cells; the report holds their lengths. */
export type MapperReport = Omit<ReportOf<typeof mapperRecord>, "crc32PerPartition" | "bytesWrittenPerPartition"> & {
  checksums: number;
  byteCounts: number;
};

export type Report =
  | RegisteredReport
  | MapperReport
  | ReaderReport
  | LoggedReport
  | ReportOf<typeof expiredRecord>
  | ReportOf<typeof progressRecord>;
