import { SegmentIndex, type TableSchema } from "./pruning";
import { type SegmentRecord, TableSegment, isEmpty, isSameRecord, isTimeless, lacksUnit } from "./segment";

export interface TableSettings {
  timeColumn: { name: string; dataType: string; format: string } | null;
  columns: Record<string, string>;
  /** In lower case. */
  pruners: string[];
  partitionColumns: string[];
  brokerTimeZone: string;
  pinotVersion?: string;
}

/** What turns one version of a table into another. A segment that left the online set maps to `undefined`. */
export interface TableChanges {
  settings?: TableSettings;
  segments: Map<string, SegmentRecord | undefined>;
}

export type Segments = SegmentIndex<TableSegment>;

/** A physical table at one moment. It never changes, and shares its memory with the versions derived from it. */
export interface TableVersion {
  settings: TableSettings;
  schema: TableSchema;
  /** Equal for tables on which a query has the same plan. */
  schemaKey: string;
  all: Segments;
  timeless: Segments;
  empty: Segments;
  unitless: Segments;
}

function schemaOf(settings: TableSettings): Pick<TableVersion, "settings" | "schema" | "schemaKey"> {
  const { timeColumn, columns, brokerTimeZone, pinotVersion, pruners } = settings;
  const schema = { timeColumn, columns, brokerTimeZone, pinotVersion, timePruner: pruners.includes("time") };
  return { settings, schema, schemaKey: JSON.stringify(schema) };
}

export function hasTimePruner({ schema }: TableVersion): boolean {
  return schema.timePruner && schema.timeColumn !== null;
}

export type SegmentEntries = Iterable<[name: string, record: SegmentRecord | undefined]>;

function presentSegments(changes: SegmentEntries): TableSegment[] {
  const segments: TableSegment[] = [];
  for (const [name, record] of changes) if (record !== undefined) segments.push(new TableSegment(name, record));
  return segments;
}

export function createVersion(settings: TableSettings, records: SegmentEntries): TableVersion {
  const segments = presentSegments(records);
  return {
    ...schemaOf(settings),
    all: SegmentIndex.of(segments),
    timeless: SegmentIndex.of(segments.filter(isTimeless)),
    empty: SegmentIndex.of(segments.filter(isEmpty)),
    unitless: SegmentIndex.of(segments.filter(lacksUnit)),
  };
}

export function applyChanges(base: TableVersion, changes: TableChanges): TableVersion {
  const changed = presentSegments(changes.segments);
  const names = [...changes.segments.keys()];
  function update(index: Segments, belongs: (segment: TableSegment) => boolean): Segments {
    const members = changed.filter(belongs);
    const staying = new Set(members.map(({ name }) => name));
    const leaving = names.filter((name) => !staying.has(name) && index.get(name));
    return members.length + leaving.length > 0 ? index.with(members, leaving) : index;
  }
  return {
    ...(changes.settings ? schemaOf(changes.settings) : base),
    all: update(base.all, () => true),
    timeless: update(base.timeless, isTimeless),
    empty: update(base.empty, isEmpty),
    unitless: update(base.unitless, lacksUnit),
  };
}

export function isUnchanged(changes: TableChanges): boolean {
  return changes.settings === undefined && changes.segments.size === 0;
}

/** What really differs between `base` and a report. With no `removed` list, `records` is the whole online set. */
export function diffAgainst(
  base: TableVersion,
  settings: TableSettings,
  records: Map<string, SegmentRecord>,
  removed?: string[],
): TableChanges {
  const segments: TableChanges["segments"] = new Map();
  let stillOnline = 0;
  for (const [name, record] of records) {
    const before = base.all.get(name);
    if (before) stillOnline++;
    if (!before || !isSameRecord(before.record, record)) segments.set(name, record);
  }
  const mayHaveLeft = removed ?? (stillOnline === base.all.size ? [] : base.all.list(null).map(({ name }) => name));
  for (const name of mayHaveLeft) if (!records.has(name) && base.all.get(name)) segments.set(name, undefined);
  return JSON.stringify(settings) === JSON.stringify(base.settings) ? { segments } : { settings, segments };
}

export function* contentsOf(version: TableVersion): Generator<[string, SegmentRecord]> {
  for (const { name, record } of version.all.list(null)) yield [name, record];
}
