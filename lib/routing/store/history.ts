import { jsonRows } from "@/lib/db/json-rows";
import { sql, type Sql } from "@/lib/db/sql";
import type { Transaction } from "@/lib/db/transaction";
import { groupBy } from "@/lib/shared/group-by";
import { type LogicalTable, SNAPSHOT_LIFETIME_MS } from "../rules/route";
import type { TableType } from "../rules/table-name";
import { tableIdOf } from "./tables";
import type { VersionRef } from "./versions";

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

/** Later than any evidence. */
export const NEWEST = Number.MAX_SAFE_INTEGER;

export function versionRefs(rows: Iterable<SnapshotRow | undefined>): VersionRef[] {
  return [...new Set(rows)]
    .filter((row) => row !== undefined)
    .sort((left, right) => left.time - right.time)
    .flatMap(({ subjectId, versionId, rootId }) => (versionId && rootId ? { subjectId, id: versionId, rootId } : []));
}

function spansOf(times: number[]): { first: number; last: number }[] {
  const spans: { first: number; last: number }[] = [];
  for (const time of Float64Array.from(times).sort()) {
    const span = spans.at(-1);
    if (span && time - span.last <= SNAPSHOT_LIFETIME_MS) span.last = time;
    else spans.push({ first: time, last: time });
  }
  return spans;
}

/**
 * Selects the snapshots of each table, and of its members, from the one in force at a moment to the one after it.
 * Moments close together are read as one span.
 */
export function snapshotsAround(moments: TableMoment[]): Sql {
  const spans = [...groupBy(moments, ({ cluster, table }) => tableIdOf(cluster, table))].flatMap(([id, ofTable]) =>
    spansOf(ofTable.map(({ time }) => time)).map((span) => ({ id, ...span })),
  );
  return sql`
    SELECT s.*
    FROM json_to_recordset(${jsonRows(spans)}::json) AS span (id uuid, first bigint, last bigint),
      unnest(span.id || (SELECT members FROM routing_tables WHERE subject_id = span.id)) AS held (id),
      unnest('{OFFLINE,REALTIME,LOGICAL}'::text[]) AS kinds (kind),
      LATERAL (
        SELECT subject_id AS "subjectId", kind, time_ms::float8 AS time, revision, version_id AS "versionId", root_id AS "rootId",
          time_boundary AS "timeBoundary", definition
        FROM routing_snapshots WHERE subject_id = held.id AND kind = kinds.kind
          AND time_ms >= coalesce((SELECT time_ms FROM routing_snapshots
            WHERE subject_id = held.id AND kind = kinds.kind AND time_ms <= span.first ORDER BY 1 DESC LIMIT 1), span.first)
          AND time_ms <= coalesce((SELECT time_ms FROM routing_snapshots
            WHERE subject_id = held.id AND kind = kinds.kind AND time_ms > span.last ORDER BY 1 LIMIT 1), span.last)
        ORDER BY time_ms, revision
      ) s`;
}

/** The snapshots of some tables around some times. */
export class History {
  private readonly lists = new Map<string, SnapshotRow[]>();

  constructor(rows: SnapshotRow[]) {
    for (const row of rows) this.add(row);
  }

  static async read(tx: Transaction, moments: TableMoment[]): Promise<History> {
    return new History(moments.length === 0 ? [] : await tx.$queryRaw(snapshotsAround(moments)));
  }

  list(subjectId: string, kind: SnapshotKind): SnapshotRow[] {
    return this.lists.get(subjectId + kind) ?? [];
  }

  add(row: SnapshotRow): void {
    const rows = this.list(row.subjectId, row.kind);
    const isEarlier = (other: SnapshotRow): boolean => (other.time - row.time || other.revision - row.revision) < 0;
    const index = rows.findLastIndex(isEarlier) + 1;
    const isKnown = rows[index]?.time === row.time && rows[index].revision === row.revision;
    if (!isKnown) rows.splice(index, 0, row);
    this.lists.set(row.subjectId + row.kind, rows);
  }

  /** The snapshot in force at a time, and the one that follows it. */
  around(subjectId: string, kind: SnapshotKind, time: number): [SnapshotRow | undefined, SnapshotRow | undefined] {
    const rows = this.list(subjectId, kind);
    const index = rows.findLastIndex((row) => row.time <= time);
    return [rows[index], rows[index + 1]];
  }
}

export function memberIds(cluster: string, { physicalTables, remoteClusters }: LogicalTable): string[] {
  return [cluster, ...remoteClusters].flatMap((holder) => physicalTables.map((table) => tableIdOf(holder, table)));
}
