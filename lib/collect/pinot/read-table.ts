import type { PinotClient } from "./client";
import * as replies from "./replies";

export type TimeColumn = { name: string; dataType: string; format: string };

/** A table with its type, as the controller has it now. */
export type Snapshot = {
  table: string;
  time: number;
  timeColumn: TimeColumn | null;
  columns: Record<string, string>;
  pruners: string[];
  partitionColumns: string[];
  brokerTimeZone?: string;
  pinotVersion?: string;
  timeBoundary?: string;
  segments: Map<string, replies.SegmentFields | null>;
};

function timeColumnOf(config: replies.TableConfig, schema: replies.Schema): TimeColumn | null {
  const name = config.segmentsConfig?.timeColumnName;
  const spec = schema.dateTimeFieldSpecs.find((candidate) => candidate.name === name);
  if (spec) return { name: spec.name, dataType: spec.dataType, format: spec.format };
  const legacy = schema.timeFieldSpec?.outgoingGranularitySpec ?? schema.timeFieldSpec?.incomingGranularitySpec;
  if (!legacy || legacy.name !== name) return null;
  return { name, dataType: legacy.dataType, format: `${legacy.timeUnitSize}:${legacy.timeType}:${legacy.timeFormat}` };
}

/** The broker's optimisers leave multi-value columns alone, as they do columns whose type we do not give. */
function columnsOf({
  dimensionFieldSpecs,
  metricFieldSpecs,
  dateTimeFieldSpecs,
}: replies.Schema): Record<string, string> {
  const fields = [...dimensionFieldSpecs, ...metricFieldSpecs, ...dateTimeFieldSpecs];
  return Object.fromEntries(
    fields.filter((field) => field.singleValueField !== false).map((field) => [field.name, field.dataType]),
  );
}

function prunersOf({ routing, tableIndexConfig, ingestionConfig }: replies.TableConfig): string[] {
  const legacy = /^PartitionAware/i.test(routing?.routingTableBuilderName ?? "") ? ["partition"] : [];
  const pruners = new Set((routing?.segmentPrunerTypes ?? legacy).map((type) => type.toLowerCase()));
  const streams = [
    tableIndexConfig?.streamConfigs,
    ...(ingestionConfig?.streamIngestionConfig?.streamConfigMaps ?? []),
  ];
  if (streams.some((stream) => stream?.streamType === "kinesis")) pruners.add("empty");
  return [...pruners];
}

/** The segments that a broker considers, each with its record. */
async function readSegments(
  controller: PinotClient,
  table: string,
  type: replies.TableType,
  idealState: Record<string, Record<string, string>>,
): Promise<Snapshot["segments"]> {
  const path = `/segments/${encodeURIComponent(table)}`;
  const lineage = await controller.find(`${path}/lineage?type=${type}`, replies.lineage);
  const records = await controller.get(`${path}/zkmetadata?type=${type}`, replies.segmentRecords);
  const segments: Snapshot["segments"] = new Map();
  for (const [name, replicas] of Object.entries(idealState)) {
    const isOnline = Object.values(replicas).some((state) => state === "ONLINE" || state === "CONSUMING");
    if (isOnline) segments.set(name, Object.hasOwn(records, name) ? records[name] : null);
  }
  for (const { state, segmentsFrom, segmentsTo } of Object.values(lineage?.lineageEntries ?? {})) {
    for (const name of state === "COMPLETED" ? segmentsFrom : segmentsTo) segments.delete(name);
  }
  return segments;
}

/** One snapshot for each half that the table has. None if it has just been dropped. */
export async function readTable(controller: PinotClient, table: string): Promise<Snapshot[]> {
  const path = `/tables/${encodeURIComponent(table)}`;
  const configs = await controller.find(path, replies.tableConfigs);
  if (!configs?.OFFLINE && !configs?.REALTIME) return [];
  const schema = await controller.get(`${path}/schema`, replies.schema);
  // Pinot writes a segment's record before it adds the segment to the ideal state, so this order misses no record.
  const idealStates = await controller.get(`${path}/idealstate`, replies.idealStates);

  const snapshots: Snapshot[] = [];
  for (const type of replies.TABLE_TYPES) {
    const config = configs[type];
    if (!config) continue;
    snapshots.push({
      table: config.tableName,
      timeColumn: timeColumnOf(config, schema),
      columns: columnsOf(schema),
      pruners: prunersOf(config),
      partitionColumns: Object.keys(config.tableIndexConfig?.segmentPartitionConfig?.columnPartitionMap ?? {}),
      segments: await readSegments(controller, table, type, idealStates[type] ?? {}),
      time: Date.now(),
    });
  }
  return snapshots;
}
