import { isDeepStrictEqual } from "node:util";
import type { Refusal, StoreOutcome } from "@/lib/area";
import { jsonRows } from "@/lib/db/json-rows";
import type { Transaction } from "@/lib/db/transaction";
import type { Work } from "@/lib/work";
import { MAX_SEGMENTS } from "../limits";
import type { LayoutRecord, SnapshotChangesRecord, SnapshotRecord } from "../records";
import { splitTableName } from "../rules/table-name";
import {
  applyChanges,
  contentsOf,
  createVersion,
  diffAgainst,
  isUnchanged,
  type TableSettings,
} from "../rules/table-version";
import { History, memberIds, NEWEST, type SnapshotKind, type SnapshotRow, versionRefs } from "./history";
import { tableIdOf } from "./tables";
import { insertVersions, loadVersions, newRoot, newVersion, type StoredVersion, type VersionRow } from "./versions";

type Content = Pick<SnapshotRow, "versionId" | "rootId" | "timeBoundary" | "definition">;

const DROPPED: Content = { versionId: null, rootId: null, timeBoundary: null, definition: null };

function kindOf(record: LayoutRecord): SnapshotKind {
  return record.type === "routing.logicalTable" ? "LOGICAL" : (splitTableName(record.table).type ?? "LOGICAL");
}

/** In one fixed form, so that equal settings compare equal. */
function settingsOf(record: SnapshotRecord | SnapshotChangesRecord): TableSettings {
  const { timeColumn, partitionColumns, brokerTimeZone, pinotVersion } = record;
  const columns = Object.fromEntries(Object.entries(record.columns).sort(([a], [b]) => (a < b ? -1 : 1)));
  return {
    timeColumn,
    columns,
    pruners: record.pruners.map((name) => name.toLowerCase()),
    partitionColumns,
    brokerTimeZone,
    pinotVersion,
  };
}

function missingBase(problem: string): Refusal {
  return { pointer: "#/baseTime", detail: `${problem}; send a full routing.snapshot` };
}

/** Adds one batch's snapshots to the history of their tables, and collects the rows to write. */
class SnapshotBatch {
  readonly rows: SnapshotRow[] = [];
  private readonly versionRows: VersionRow[] = [];
  private readonly versions = new Map<string, StoredVersion>();

  constructor(
    private readonly tx: Transaction,
    private readonly history: History,
  ) {}

  async add(record: LayoutRecord): Promise<StoreOutcome> {
    const [subjectId, kind, time] = [tableIdOf(record.cluster, record.table), kindOf(record), record.time];
    if (this.rows.at(-1)?.subjectId !== subjectId) await this.flushVersions();
    const twins = this.history.list(subjectId, kind).filter((row) => row.time === time);
    const content = await this.contentOf(record, subjectId, twins);
    if ("pointer" in content) return content;
    if (twins.some((twin) => isDeepStrictEqual(twin, { ...twin, ...content }))) return "duplicate";
    const row = { subjectId, kind, time, revision: twins.length, ...content };
    this.history.add(row);
    this.rows.push(row);
    return "accepted";
  }

  /** Writes the new versions and lets go of them, so that a batch holds one table at a time. */
  async flushVersions(): Promise<void> {
    await insertVersions(this.tx, this.versionRows.splice(0));
    this.versions.clear();
  }

  private async contentOf(record: LayoutRecord, subjectId: string, twins: SnapshotRow[]): Promise<Content | Refusal> {
    if (record.type === "routing.tableDropped") return DROPPED;
    if (record.type === "routing.logicalTable") {
      const { physicalTables, remoteClusters, timeBoundaryTables } = record;
      return {
        ...DROPPED,
        definition: { physicalTables, remoteClusters, ...(timeBoundaryTables && { timeBoundaryTables }) },
      };
    }
    const version = await (record.type === "routing.snapshot"
      ? this.whole(record, subjectId, twins)
      : this.changed(record, subjectId, twins));
    if ("pointer" in version) return version;
    return {
      versionId: version.id,
      rootId: version.rootId,
      timeBoundary: record.timeBoundary ?? null,
      definition: null,
    };
  }

  /** Stored as its difference from the nearest snapshot, on whichever side that lies. */
  private async whole(record: SnapshotRecord, subjectId: string, twins: SnapshotRow[]): Promise<StoredVersion> {
    const settings = settingsOf(record);
    const repeated = await this.findEqual(twins, settings, record.segments);
    if (repeated) return repeated;
    const [before, after] = this.history.around(subjectId, kindOf(record), record.time);
    const base = (await this.versionOf(before)) ?? (await this.versionOf(after));
    if (!base) return this.keep(newRoot(subjectId, createVersion(settings, record.segments)));
    const changes = diffAgainst(base.table, settings, record.segments);
    return isUnchanged(changes) ? base : this.keep(newVersion(base, changes));
  }

  private async changed(
    record: SnapshotChangesRecord,
    subjectId: string,
    twins: SnapshotRow[],
  ): Promise<StoredVersion | Refusal> {
    const [baseRow] = this.history.around(subjectId, kindOf(record), record.baseTime);
    const base = baseRow?.time === record.baseTime ? await this.versionOf(baseRow) : undefined;
    if (!base) return missingBase("the server has no snapshot of this table at that time");

    const changes = diffAgainst(base.table, settingsOf(record), record.segments, record.removed);
    let size = base.table.all.size;
    for (const [name, segment] of changes.segments)
      size += segment === undefined ? -1 : base.table.all.get(name) ? 0 : 1;
    if (size > MAX_SEGMENTS)
      return { pointer: "#/segments", detail: `a table can have at most ${MAX_SEGMENTS} segments` };
    if (size !== (record.segmentCount ?? size)) {
      return missingBase(`these changes give ${size} segments on the server's snapshot, not ${record.segmentCount}`);
    }
    if (twins.length > 0) {
      const segments = new Map(contentsOf(applyChanges(base.table, changes)));
      const repeated = await this.findEqual(twins, settingsOf(record), segments);
      if (repeated) return repeated;
    }
    return isUnchanged(changes) ? base : this.keep(newVersion(base, changes));
  }

  private async findEqual(
    rows: SnapshotRow[],
    settings: TableSettings,
    segments: SnapshotRecord["segments"],
  ): Promise<StoredVersion | undefined> {
    for (const row of rows) {
      const version = await this.versionOf(row);
      if (version && isUnchanged(diffAgainst(version.table, settings, segments))) return version;
    }
    return undefined;
  }

  private async versionOf(row: SnapshotRow | undefined): Promise<StoredVersion | undefined> {
    if (!row?.versionId) return undefined;
    return this.versions.get(row.versionId) ?? (await loadVersions(this.tx, versionRefs([row]))).get(row.versionId);
  }

  private keep({ version, row }: { version: StoredVersion; row: VersionRow }): StoredVersion {
    this.versions.set(version.id, version);
    this.versionRows.push(row);
    return version;
  }
}

/** Asks the recheck job to judge again what each new snapshot bears on. */
async function markForRecheck(tx: Transaction, history: History, rows: SnapshotRow[]): Promise<void> {
  const spans = rows.flatMap(({ subjectId, kind, time, definition }) => {
    const [before] = history.around(subjectId, kind, time - 1);
    const [, after] = history.around(subjectId, kind, time);
    const isRepeated = definition !== null && isDeepStrictEqual(definition, before?.definition);
    if (isRepeated && history.list(subjectId, kind).filter((row) => row.time === time).length === 1) return [];
    return {
      subjectId,
      from: kind === "LOGICAL" ? time : (before?.time ?? time),
      allFrom: time,
      until: after?.time ?? NEWEST,
    };
  });
  await tx.$executeRaw`
    UPDATE routing_tables t SET recheck_from_ms = least(recheck_from_ms, span.first),
      recheck_all_from_ms = least(recheck_all_from_ms, span.all_from), recheck_until_ms = greatest(recheck_until_ms, span.last)
    FROM (
      SELECT "subjectId", min("from") AS first, min("allFrom") AS all_from, max(until) AS last
      FROM json_to_recordset(${jsonRows(spans)}::json) AS given ("subjectId" uuid, "from" bigint, "allFrom" bigint, until bigint)
      GROUP BY 1
    ) span WHERE t.subject_id = span."subjectId"`;
}

async function noteMembers(tx: Transaction, records: LayoutRecord[]): Promise<void> {
  const links = records.flatMap((record) => {
    if (record.type !== "routing.logicalTable") return [];
    return memberIds(record.cluster, record).map((member) => ({ id: tableIdOf(record.cluster, record.table), member }));
  });
  if (links.length === 0) return;
  await tx.$executeRaw`
    UPDATE routing_tables t SET members = ARRAY(SELECT DISTINCT unnest(t.members || link.members))
    FROM (
      SELECT id, array_agg(member) AS members FROM json_to_recordset(${jsonRows(links)}::json) AS given (id uuid, member uuid) GROUP BY id
    ) link WHERE t.subject_id = link.id AND NOT t.members @> link.members`;
}

/** Stores snapshots, logical tables and drops. Their tables must be locked. */
export async function storeLayouts(work: Work, records: LayoutRecord[]): Promise<Map<LayoutRecord, StoreOutcome>> {
  const outcomes = new Map<LayoutRecord, StoreOutcome>();
  if (records.length === 0) return outcomes;
  const moments = records.flatMap((record) => {
    const earlier = record.type === "routing.snapshotChanges" ? record.baseTime : record.time - 1;
    return [record, { cluster: record.cluster, table: record.table, time: earlier }];
  });
  const history = await History.read(work.tx, moments);
  const batch = new SnapshotBatch(work.tx, history);
  const idOf = ({ cluster, table }: LayoutRecord): string => tableIdOf(cluster, table);
  for (const record of records.toSorted((a, b) => idOf(a).localeCompare(idOf(b)) || a.time - b.time))
    outcomes.set(record, await batch.add(record));
  if (batch.rows.length === 0) return outcomes;

  await batch.flushVersions();
  await work.tx.$executeRaw`
    INSERT INTO routing_snapshots (subject_id, kind, time_ms, revision, version_id, root_id, time_boundary, definition, received_at)
    SELECT *, ${work.now}::timestamptz FROM json_to_recordset(${jsonRows(batch.rows)}::json) AS given (
      "subjectId" uuid, kind text, time bigint, revision int, "versionId" uuid, "rootId" uuid, "timeBoundary" text, definition json)`;
  await markForRecheck(work.tx, history, batch.rows);
  await noteMembers(work.tx, records);
  return outcomes;
}
