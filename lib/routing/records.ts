import { z } from "zod";
import type { Received } from "@/lib/area";
import { count, instant, name, recordOf, text } from "@/lib/ingest/fields";
import { isObject } from "@/lib/shared/is-object";
import { MAX_CLUSTERS, MAX_FIELD_LENGTH, MAX_MEMBERS, MAX_NAME_LENGTH, MAX_SEGMENTS, MAX_SQL_BYTES } from "./limits";
import { schemaProblem } from "./rules/pruning";
import { KEPT_FIELDS, type SegmentRecord } from "./rules/segment";
import { splitTableName } from "./rules/table-name";

export const sql = z
  .string()
  .refine((value) => Buffer.byteLength(value) <= MAX_SQL_BYTES, "must be at most 1 MiB of SQL")
  .meta({ maxLength: MAX_SQL_BYTES });

/** Pinot writes these as strings, and people as numbers. */
const digitsOrName = z.preprocess(
  (value) => (typeof value === "bigint" || Number.isSafeInteger(value) ? String(value) : value),
  name,
);

const physicalTable = name.refine((table) => splitTableName(table).type !== null, "must end in _OFFLINE or _REALTIME");

/** Read by hand, since a schema for each of 100,000 segments would cost more than all the rest of a snapshot. */
function readSegments(given: unknown, context: z.RefinementCtx): Map<string, SegmentRecord> {
  function refuse(message: string, ...path: string[]): never {
    context.addIssue({ code: "custom", message, path });
    return z.NEVER;
  }
  if (!isObject(given)) return refuse("must map each segment's name to its ZooKeeper fields, or to null");
  const names = Object.keys(given);
  if (names.length > MAX_SEGMENTS) return refuse("must hold at most 1,000,000 segments");
  const segments = new Map<string, SegmentRecord>();
  for (const segment of names) {
    const fields = given[segment];
    if (segment.length > MAX_NAME_LENGTH) return refuse("must have a name of at most 512 characters", segment);
    if (fields !== null && !isObject(fields)) return refuse("must be an object of ZooKeeper fields, or null", segment);
    const record: SegmentRecord = fields && {};
    for (const field of KEPT_FIELDS) {
      const value = fields?.[field] ?? undefined;
      if (value === undefined) continue;
      const isReadable = typeof value === "string" || typeof value === "bigint" || Number.isSafeInteger(value);
      if (!isReadable || String(value).length > MAX_FIELD_LENGTH) {
        return refuse("must be an integer, or a string of at most 64 characters", segment, field);
      }
      record![field] = String(value);
    }
    segments.set(segment, record);
  }
  return segments;
}

const segments = z
  .unknown()
  .meta({
    type: "object",
    description: "Each segment's name with its ZooKeeper fields, or null where it has no record",
  })
  .transform(readSegments);

const snapshotFields = {
  table: physicalTable,
  timeColumn: z.object({ name, dataType: name, format: name }).nullable(),
  segments,
  columns: z.record(name, name).default({}),
  pruners: z.array(name).max(16).default(["time"]),
  partitionColumns: z.array(name).max(1000).default([]),
  brokerTimeZone: name.default("UTC"),
  pinotVersion: name.optional().describe("The brokers' release, such as 1.3.0. The newest by default"),
  timeBoundary: digitsOrName.nullish(),
};

function checkSchema(
  { timeColumn, brokerTimeZone }: z.output<z.ZodObject<typeof snapshotFields>>,
  context: z.RefinementCtx,
): void {
  const zoneProblem = schemaProblem({ timeColumn: null, brokerTimeZone, timePruner: true });
  const message = zoneProblem ?? schemaProblem({ timeColumn, brokerTimeZone, timePruner: true });
  if (message)
    context.addIssue({ code: "custom", message, path: zoneProblem ? ["brokerTimeZone"] : ["timeColumn", "format"] });
}

const snapshot = recordOf("routing.snapshot", snapshotFields).superRefine(checkSchema);

/** Only what changed since the snapshot at `baseTime`. A rejection at `#/baseTime` asks for a full snapshot. */
const snapshotChanges = recordOf("routing.snapshotChanges", {
  ...snapshotFields,
  baseTime: instant,
  removed: z.array(z.string().max(MAX_NAME_LENGTH)).max(MAX_SEGMENTS).default([]),
  segmentCount: count.optional(),
}).superRefine(checkSchema);

const tableDropped = recordOf("routing.tableDropped", { table: name });

const logicalTable = recordOf("routing.logicalTable", {
  table: name.refine((table) => splitTableName(table).type === null, "must not end in _OFFLINE or _REALTIME"),
  physicalTables: z
    .array(physicalTable)
    .min(1)
    .max(MAX_MEMBERS)
    .transform((tables) => [...new Set(tables)]),
  remoteClusters: z.array(name).max(MAX_CLUSTERS).default([]),
  timeBoundaryTables: z.array(physicalTable).max(MAX_MEMBERS).optional(),
});

const query = recordOf("routing.query", {
  broker: name,
  requestId: digitsOrName,
  sql,
  numSegmentsQueried: count,
  numSegmentsProcessed: count.optional(),
  numSegmentsUnavailable: count.optional(),
  engine: z.enum(["singleStage", "multiStage"]).optional(),
  multiCluster: z.boolean().optional(),
  table: name
    .optional()
    .describe("The table as the broker's log names it, for its database and for SQL that cannot be read"),
  timeMs: count.optional().describe("How long the query ran. Its now() is that much before its time"),
  partial: z.boolean().optional().describe("A server was silent or failed, so the count may be low"),
  sqlTruncated: z.boolean().optional(),
  rowFiltersApplied: z.boolean().optional(),
});

const probe = recordOf("routing.probe", {
  broker: name,
  table: name,
  segments: z.array(z.string().max(MAX_NAME_LENGTH)).max(MAX_SEGMENTS).optional(),
  remoteCount: count.optional(),
  brokerStartedAt: instant.optional(),
  brokerUrl: text(2048)
    .pipe(z.url({ protocol: /^https?$/ }))
    // Remedies show this address, so any credentials in it are left out.
    .transform((url) => new URL(url).origin + new URL(url).pathname)
    .optional(),
}).refine(({ segments, remoteCount }) => (segments === undefined) !== (remoteCount === undefined), {
  message: "must have either segments or remoteCount",
  path: ["segments"],
});

export const routingRecords = [snapshot, snapshotChanges, tableDropped, logicalTable, query, probe] as const;

/** A record as a collector sends it. */
export type RoutingInput = z.input<(typeof routingRecords)[number]>;
export type RoutingRecord = Received<z.output<(typeof routingRecords)[number]>>;
export type SnapshotRecord = Extract<RoutingRecord, { type: "routing.snapshot" }>;
export type SnapshotChangesRecord = Extract<RoutingRecord, { type: "routing.snapshotChanges" }>;
export type QueryRecord = Extract<RoutingRecord, { type: "routing.query" }>;
export type ProbeRecord = Extract<RoutingRecord, { type: "routing.probe" }>;
export type LayoutRecord = Exclude<RoutingRecord, QueryRecord | ProbeRecord>;
