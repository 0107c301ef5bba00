import type { Cutoffs } from "@/lib/area";
import { db } from "@/lib/db/client";
import { sql, type Sql } from "@/lib/db/sql";
import { transact, type Transaction } from "@/lib/db/transaction";
import { backsIncident } from "@/lib/incidents/evidence";
import { VERDICTS } from "../rules/verdict";
import { eachStretch } from "./stretches";
import { lockTable } from "./tables";

const ROWS_AT_ONCE = 2000;

/** Periods count from arrival. The condition on time is there for the indexes, and delays a row by minutes at most. */
function olderThan(cutoff: Date): Sql {
  return sql`time_ms < ${cutoff.getTime()} AND received_at < ${cutoff}::timestamptz`;
}

const IS_UNNEEDED = sql`NOT ${backsIncident(sql`t.subject_id`)}`;

/** An incident that stays open on a busy table must not keep its queries without limit. */
const INCIDENT_QUERIES = 10_000;

async function tablesWhere(condition: Sql): Promise<string[]> {
  const tables = await db().$queryRaw<
    { id: string }[]
  >`SELECT subject_id AS id FROM routing_tables t WHERE ${condition}`;
  return tables.map(({ id }) => id);
}

async function deleteQueries(tableIds: string[], verdicts: readonly string[], condition: Sql): Promise<number> {
  const due = await eachStretch(
    db(),
    tableIds,
    verdicts,
    (isInStretch) =>
      sql`SELECT subject_id, request_id FROM routing_queries WHERE ${isInStretch} AND ${condition} LIMIT ${ROWS_AT_ONCE}`,
  );
  return db().$executeRaw`
    DELETE FROM routing_queries WHERE (subject_id, request_id) IN (SELECT * FROM ${due} due LIMIT ${ROWS_AT_ONCE})`;
}

async function trimIncidentQueries(cutoff: Date): Promise<number> {
  for (const tableId of await tablesWhere(sql`NOT ${IS_UNNEEDED}`)) {
    for (const verdict of VERDICTS) {
      const where = { tableId, verdict };
      const last = await db().routingQuery.findFirst({
        where,
        orderBy: { timeMs: "desc" },
        skip: INCIDENT_QUERIES,
        select: { timeMs: true },
      });
      const deleted =
        last && (await deleteQueries([tableId], [verdict], sql`time_ms < ${last.timeMs} AND ${olderThan(cutoff)}`));
      if (deleted) return deleted;
    }
  }
  return 0;
}

function pruneProbes({ bulk, records }: Cutoffs): Promise<number> {
  return db().$executeRaw`
    DELETE FROM routing_probes WHERE (subject_id, broker, route, time_ms) IN (
      SELECT p.* FROM routing_routes t CROSS JOIN LATERAL (
        SELECT subject_id, broker, route, time_ms FROM routing_probes
        WHERE subject_id = t.subject_id AND broker = t.broker AND route = t.route AND ${olderThan(bulk)}
          AND (stuck_count = 0 AND time_ms < t.last_report_ms - 3600000 OR ${olderThan(records)} AND ${IS_UNNEEDED})
        LIMIT ${ROWS_AT_ONCE}
      ) p LIMIT ${ROWS_AT_ONCE})`;
}

/** A table is needed while it, or a logical table over it, backs an incident. */
const IS_UNNEEDED_BY_ANY = sql`${IS_UNNEEDED} AND t.subject_id NOT IN (
  SELECT unnest(members) FROM routing_tables logical WHERE ${backsIncident(sql`logical.subject_id`)})`;

/** Keeps the newest of the old snapshots, which is still in force for the queries that follow it. */
async function pruneSnapshotsOf(tx: Transaction, id: string, kind: string, cutoff: Date): Promise<number> {
  await lockTable(tx, id);
  const ofTable = sql`subject_id = ${id}::uuid AND kind = ${kind}`;
  const snapshots = await tx.$executeRaw`
    DELETE FROM routing_snapshots WHERE ${ofTable} AND time_ms IN (
      SELECT time_ms FROM routing_snapshots WHERE ${ofTable} AND ${olderThan(cutoff)}
        AND time_ms < (SELECT max(time_ms) FROM routing_snapshots WHERE ${ofTable} AND ${olderThan(cutoff)})
      ORDER BY time_ms LIMIT ${ROWS_AT_ONCE})`;
  // A version needs all its ancestors, so a root and its descendants go together.
  const versions = await tx.$executeRaw`
    DELETE FROM routing_versions WHERE subject_id = ${id}::uuid AND root_id NOT IN (
      SELECT DISTINCT root_id FROM routing_snapshots WHERE subject_id = ${id}::uuid AND root_id IS NOT NULL)`;
  return snapshots + versions;
}

async function pruneSnapshots(cutoff: Date): Promise<number> {
  const due = await db().$queryRaw<{ id: string; kind: string }[]>`
    SELECT t.subject_id AS id, k.kind FROM routing_tables t CROSS JOIN unnest(ARRAY['OFFLINE', 'REALTIME', 'LOGICAL']) AS k (kind)
    WHERE ${IS_UNNEEDED_BY_ANY} AND EXISTS (
      SELECT DISTINCT time_ms FROM routing_snapshots WHERE subject_id = t.subject_id AND kind = k.kind AND ${olderThan(cutoff)}
      ORDER BY time_ms OFFSET 1)
    LIMIT 20`;
  let deleted = 0;
  for (const { id, kind } of due) deleted += await transact((tx) => pruneSnapshotsOf(tx, id, kind, cutoff));
  return deleted;
}

async function removeTables(tx: Transaction, ids: string[]): Promise<number> {
  const where = { subjectId: { in: ids } };
  const tables = await tx.routingTable.deleteMany({ where });
  await tx.routingQuery.deleteMany({ where: { tableId: { in: ids } } });
  await tx.routingProbe.deleteMany({ where });
  await tx.routingRoute.deleteMany({ where });
  await tx.routingShape.deleteMany({ where });
  await tx.routingSnapshot.deleteMany({ where });
  await tx.routingVersion.deleteMany({ where });
  return tables.count;
}

/** What is left of brokers and tables that went silent, and the totals by shape. */
async function pruneRemains({ records, charts }: Cutoffs): Promise<number> {
  const routes = await db().$executeRaw`
    DELETE FROM routing_routes t WHERE received_at < ${records}::timestamptz AND ${IS_UNNEEDED} AND NOT EXISTS (
      SELECT FROM routing_probes p WHERE p.subject_id = t.subject_id AND p.broker = t.broker AND p.route = t.route)`;
  const shapes = await db().$executeRaw`
    DELETE FROM routing_shapes WHERE (subject_id, hour_ms, shape_id) IN (
      SELECT s.* FROM routing_tables t CROSS JOIN LATERAL (
        SELECT subject_id, hour_ms, shape_id FROM routing_shapes
        WHERE subject_id = t.subject_id AND hour_ms < ${charts.getTime()} AND received_at < ${charts}::timestamptz
        LIMIT ${ROWS_AT_ONCE}
      ) s LIMIT ${ROWS_AT_ONCE})`;
  const tables = await transact(async (tx) => {
    const silent = await tx.$queryRaw<{ id: string }[]>`
      SELECT subject_id AS id FROM routing_tables t
      WHERE received_at < ${charts < records ? charts : records}::timestamptz AND ${IS_UNNEEDED_BY_ANY}
      ORDER BY subject_id LIMIT 10 FOR UPDATE`;
    return silent.length > 0
      ? removeTables(
          tx,
          silent.map(({ id }) => id),
        )
      : 0;
  });
  return routes + shapes + tables;
}

/** Healthy queries and probes go first. The others, and the snapshots to replay them by, last as long as records do. */
export async function prune(cutoffs: Cutoffs): Promise<number> {
  return (
    (await deleteQueries(await tablesWhere(sql`true`), ["ok"], olderThan(cutoffs.bulk))) ||
    (await deleteQueries(await tablesWhere(IS_UNNEEDED), VERDICTS, olderThan(cutoffs.records))) ||
    (await trimIncidentQueries(cutoffs.records)) ||
    (await pruneProbes(cutoffs)) ||
    (await pruneSnapshots(cutoffs.records)) ||
    (await pruneRemains(cutoffs))
  );
}

export async function removeCluster(cluster: string): Promise<void> {
  await transact(async (tx) => {
    const tables = await tx.routingTable.findMany({ where: { cluster }, select: { subjectId: true } });
    await removeTables(
      tx,
      tables.map(({ subjectId }) => subjectId),
    );
  });
}
