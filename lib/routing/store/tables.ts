import { LRUCache } from "lru-cache";
import { jsonRows } from "@/lib/db/json-rows";
import { subjectId } from "@/lib/db/subject-id";
import type { Transaction } from "@/lib/db/transaction";
import { Problem } from "@/lib/http/problem";
import type { Work } from "@/lib/work";
import { DEFAULT_THRESHOLDS, type Thresholds } from "../rules/readings";
import { splitTableName } from "../rules/table-name";

export interface TableRow {
  id: string;
  cluster: string;
  /** Empty for queries whose table is not known. */
  name: string;
  thresholds: Thresholds;
}

/** Every query asks for several ids, and each is a hash. */
const ids = new LRUCache<string, string>({ max: 10_000 });

function cachedId(key: string, compute: () => string): string {
  let id = ids.get(key);
  if (id === undefined) ids.set(key, (id = compute()));
  return id;
}

/** Both halves of a hybrid table have one id, however its name is spelled. */
export function tableIdOf(cluster: string, table: string): string {
  return cachedId(`t${cluster}\0${table}`, () => subjectId(cluster, "table", splitTableName(table).name.toLowerCase()));
}

export function brokerIdOf(cluster: string, broker: string): string {
  return cachedId(`b${cluster}\0${broker}`, () => subjectId(cluster, "broker", broker));
}

type StoredTable = Omit<TableRow, "thresholds"> & { thresholds: Partial<Thresholds> | null };

export function withDefaults(row: StoredTable): TableRow {
  return { ...row, thresholds: { ...DEFAULT_THRESHOLDS, ...row.thresholds } };
}

/** Creates and locks the tables that some evidence is about, in key order. */
export async function lockTables(
  work: Work,
  reports: { cluster: string; table: string; time: number }[],
): Promise<Map<string, TableRow>> {
  const wanted = new Map<string, { id: string; cluster: string; name: string; time: number }>();
  for (const { cluster, table, time } of reports) {
    const id = tableIdOf(cluster, table);
    const known = wanted.get(id);
    if (known) known.time = Math.max(known.time, time);
    else wanted.set(id, { id, cluster, name: splitTableName(table).name, time });
  }
  const rows = await work.tx.$queryRaw<StoredTable[]>`
    INSERT INTO routing_tables AS t (subject_id, cluster, name, last_report_ms, received_at)
    SELECT *, ${work.now}::timestamptz
    FROM json_to_recordset(${jsonRows([...wanted.values()])}::json) AS given (id uuid, cluster text, name text, time bigint)
    ORDER BY id
    ON CONFLICT (subject_id) DO UPDATE
      SET last_report_ms = greatest(t.last_report_ms, excluded.last_report_ms), received_at = excluded.received_at
    RETURNING subject_id AS id, cluster, name, thresholds`;
  return new Map(rows.map((row) => [row.id, withDefaults(row)]));
}

export async function lockTable(tx: Transaction, id: string): Promise<TableRow | undefined> {
  const rows = await tx.$queryRaw<StoredTable[]>`
    SELECT subject_id AS id, cluster, name, thresholds FROM routing_tables WHERE subject_id = ${id}::uuid FOR UPDATE`;
  return rows.map(withDefaults)[0];
}

export async function findTable(
  tx: Transaction,
  cluster: string,
  table: string,
): Promise<TableRow & { lastReportMs: number }> {
  const [row] = await tx.$queryRaw<(StoredTable & { lastReportMs: number })[]>`
    SELECT subject_id AS id, cluster, name, thresholds, last_report_ms::float8 AS "lastReportMs"
    FROM routing_tables WHERE subject_id = ${tableIdOf(cluster, table)}::uuid`;
  if (!row) throw new Problem(404, `Cluster ${cluster} has reported nothing about a table called ${table}`);
  return { ...withDefaults(row), lastReportMs: row.lastReportMs };
}

export async function setThresholds(
  tx: Transaction,
  cluster: string,
  table: string,
  thresholds: Thresholds,
): Promise<Thresholds> {
  const { id } = await findTable(tx, cluster, table);
  await tx.routingTable.update({ where: { subjectId: id }, data: { thresholds: { ...thresholds } } });
  return thresholds;
}
