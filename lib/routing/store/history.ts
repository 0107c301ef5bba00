import type { Transaction } from "@/lib/db/transaction";
import type { Catalog, LogicalTable, Snapshot } from "../rules/route";
import { type TableType, splitTableName } from "../rules/table-name";
import { tableIdOf } from "./tables";
import { type StoredVersion, type VersionRef, loadVersions } from "./versions";

export type SnapshotKind = TableType | "LOGICAL";

export interface SnapshotRow {
  subjectId: string;
  kind: SnapshotKind;
  time: number;
  revision: number;
  versionId: string | null;
  rootId: string | null;
  timeBoundary: string | null;
  definition: LogicalTable | null;
}

export interface TableMoment {
  cluster: string;
  table: string;
  time: number;
}

const TYPES: TableType[] = ["OFFLINE", "REALTIME"];

export function versionRefs(rows: Iterable<SnapshotRow | undefined>): VersionRef[] {
  return [...new Set(rows)]
    .filter((row) => row !== undefined)
    .sort((left, right) => left.time - right.time)
    .flatMap(({ subjectId, versionId, rootId }) => (versionId && rootId ? { subjectId, id: versionId, rootId } : []));
}

/** The snapshots of some tables around some times. */
export class History {
  private readonly lists = new Map<string, SnapshotRow[]>();

  /** Reads, for each table, the snapshots from the one in force at its first time to the one after its last. */
  static async read(tx: Transaction, timesByTable: Map<string, number[]>): Promise<History> {
    const history = new History();
    if (timesByTable.size === 0) return history;
    const times = [...timesByTable.values()];
    const rows = await tx.$queryRaw<SnapshotRow[]>`
      SELECT s.subject_id AS "subjectId", s.kind, s.time_ms::float8 AS time, s.revision, s.version_id AS "versionId",
        s.root_id AS "rootId", s.time_boundary AS "timeBoundary", s.definition
      FROM unnest(
        ${[...timesByTable.keys()]}::uuid[],
        ${times.map((list) => list.reduce((a, b) => Math.min(a, b)))}::bigint[],
        ${times.map((list) => list.reduce((a, b) => Math.max(a, b)))}::bigint[]
      ) AS span (subject_id, first, last)
      CROSS JOIN unnest(ARRAY['OFFLINE', 'REALTIME', 'LOGICAL']) AS kinds (kind)
      CROSS JOIN LATERAL (
        SELECT * FROM routing_snapshots WHERE subject_id = span.subject_id AND kind = kinds.kind
          AND time_ms >= coalesce((SELECT max(time_ms) FROM routing_snapshots
            WHERE subject_id = span.subject_id AND kind = kinds.kind AND time_ms <= span.first), span.first)
          AND time_ms <= coalesce((SELECT min(time_ms) FROM routing_snapshots
            WHERE subject_id = span.subject_id AND kind = kinds.kind AND time_ms > span.last), span.last)
        ORDER BY time_ms, revision
      ) s`;
    for (const row of rows) history.add(row);
    return history;
  }

  list(subjectId: string, kind: SnapshotKind): SnapshotRow[] {
    return this.lists.get(subjectId + kind) ?? [];
  }

  add(row: SnapshotRow): void {
    const rows = this.list(row.subjectId, row.kind);
    const isEarlier = (other: SnapshotRow): boolean => (other.time - row.time || other.revision - row.revision) < 0;
    rows.splice(rows.findLastIndex(isEarlier) + 1, 0, row);
    this.lists.set(row.subjectId + row.kind, rows);
  }

  /** The snapshot in force at a time, and the one that follows it. */
  around(subjectId: string, kind: SnapshotKind, time: number): [SnapshotRow | undefined, SnapshotRow | undefined] {
    const rows = this.list(subjectId, kind);
    const index = rows.findLastIndex((row) => row.time <= time);
    return [rows[index], rows[index + 1]];
  }
}

export function addTime(timesByTable: Map<string, number[]>, tableId: string, time: number): void {
  const times = timesByTable.get(tableId);
  if (times) times.push(time);
  else timesByTable.set(tableId, [time]);
}

export function memberIds(cluster: string, { physicalTables, remoteClusters }: LogicalTable): string[] {
  return [cluster, ...remoteClusters].flatMap((holder) => physicalTables.map((table) => tableIdOf(holder, table)));
}

function catalogAt(history: History, versions: Map<string, StoredVersion>, time: number): Catalog {
  const versionOf = (row?: SnapshotRow): Snapshot["nextVersion"] => versions.get(row?.versionId ?? "")?.table ?? null;
  return {
    logicalTable: (cluster, name) => history.around(tableIdOf(cluster, name), "LOGICAL", time)[0]?.definition ?? null,
    snapshot(cluster, name, type) {
      const [row, next] = history.around(tableIdOf(cluster, name), type, time);
      const version = versionOf(row);
      if (!row || !version) return null;
      const { timeBoundary } = row;
      return {
        cluster,
        table: `${name}_${type}`,
        type,
        time: row.time,
        timeBoundary,
        version,
        nextVersion: versionOf(next),
      };
    },
  };
}

/** Loads all that it takes to judge evidence of these tables at these times, in a statement or two once cached. */
export async function loadCatalogs(tx: Transaction, moments: TableMoment[]): Promise<(time: number) => Catalog> {
  const timesByTable = new Map<string, number[]>();
  for (const { cluster, table, time } of moments) addTime(timesByTable, tableIdOf(cluster, table), time);
  let history = await History.read(tx, timesByTable);

  const members = new Map<LogicalTable, string[]>();
  for (const { cluster, table, time } of moments) {
    const definition = history.around(tableIdOf(cluster, table), "LOGICAL", time)[0]?.definition;
    if (!definition || splitTableName(table).type) continue;
    if (!members.has(definition)) members.set(definition, memberIds(cluster, definition));
    for (const id of members.get(definition)!) addTime(timesByTable, id, time);
  }
  if (members.size > 0) history = await History.read(tx, timesByTable);

  const needed = [...timesByTable].flatMap(([id, times]) =>
    TYPES.filter((type) => history.list(id, type).length > 0).flatMap((type) =>
      times.flatMap((time) => history.around(id, type, time)),
    ),
  );
  const versions = await loadVersions(tx, versionRefs(needed));
  return (time) => catalogAt(history, versions, time);
}

/** Later than any evidence. */
export const NEWEST = Number.MAX_SAFE_INTEGER;

export async function loadCatalog(tx: Transaction, moment: TableMoment): Promise<Catalog> {
  return (await loadCatalogs(tx, [moment]))(moment.time);
}
