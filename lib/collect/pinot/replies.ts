// The parts of Pinot's REST replies that the collector uses.
import { z } from "zod";

const names = z.array(z.string());
const streamConfig = z.object({ streamType: z.string().nullish() });

function byType<T extends z.ZodType>(half: T): z.ZodObject<Record<TableType, z.ZodOptional<z.ZodNullable<T>>>> {
  return z.object({ OFFLINE: half.nullable().optional(), REALTIME: half.nullable().optional() });
}

export const TABLE_TYPES = ["OFFLINE", "REALTIME"] as const;
export type TableType = (typeof TABLE_TYPES)[number];

/** Component, then its version. */
export const versions = z.record(z.string(), z.string());
export const tableList = z.object({ tables: names });
export const logicalTableList = names;

const tableConfig = z.object({
  tableName: z.string(),
  segmentsConfig: z.object({ timeColumnName: z.string().nullish() }).nullish(),
  routing: z.object({ segmentPrunerTypes: names.nullish(), routingTableBuilderName: z.string().nullish() }).nullish(),
  tableIndexConfig: z
    .object({
      segmentPartitionConfig: z.object({ columnPartitionMap: z.record(z.string(), z.unknown()) }).nullish(),
      streamConfigs: streamConfig.nullish(),
    })
    .nullish(),
  ingestionConfig: z
    .object({ streamIngestionConfig: z.object({ streamConfigMaps: z.array(streamConfig) }).nullish() })
    .nullish(),
});
export type TableConfig = z.infer<typeof tableConfig>;
export const tableConfigs = byType(tableConfig);

const field = z.object({ name: z.string(), dataType: z.string(), singleValueField: z.boolean().optional() });
const legacyTime = field.extend({
  timeType: z.string(),
  timeUnitSize: z.number().default(1),
  timeFormat: z.string().default("EPOCH"),
});
export const schema = z.object({
  dimensionFieldSpecs: z.array(field).default([]),
  metricFieldSpecs: z.array(field).default([]),
  dateTimeFieldSpecs: z.array(field.extend({ format: z.string() })).default([]),
  timeFieldSpec: z
    .object({ incomingGranularitySpec: legacyTime, outgoingGranularitySpec: legacyTime.nullish() })
    .nullish(),
});
export type Schema = z.infer<typeof schema>;

/** Segment, then server, then state. */
export const idealStates = byType(z.record(z.string(), z.record(z.string(), z.string())));

const text = z.string().nullish();
const segmentFields = z.object({
  "segment.start.time": text,
  "segment.end.time": text,
  "segment.time.unit": text,
  "segment.realtime.status": text,
  "segment.total.docs": text,
});
export type SegmentFields = z.infer<typeof segmentFields>;
export const segmentRecords = z.record(z.string(), segmentFields.nullable());

export const lineage = z.object({
  lineageEntries: z.record(z.string(), z.object({ segmentsFrom: names, segmentsTo: names, state: z.string() })),
});

export const logicalTable = z.object({
  physicalTableConfigMap: z.record(z.string(), z.object({ multiCluster: z.boolean().optional() })),
  refOfflineTableName: text,
  refRealtimeTableName: text,
  timeBoundaryConfig: z.object({ parameters: z.object({ includedTables: names.optional() }).nullish() }).nullish(),
});
export type LogicalTable = z.infer<typeof logicalTable>;

export const brokerList = z.array(z.object({ instanceName: z.string(), host: z.string(), port: z.number() }));
export const timeBoundary = z.object({ timeValue: z.string() });

/** Server, then its segments. */
export const routingTable = z.record(z.string(), names);

export const queryReply = z.object({
  numSegmentsQueried: z.number(),
  numServersQueried: z.number(),
  numServersResponded: z.number(),
  exceptions: z.array(z.object({ errorCode: z.number(), message: z.string() })).default([]),
});
