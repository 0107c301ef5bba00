import type { Cutoffs } from "@/lib/area";
import { db } from "@/lib/db/client";
import { sql, type Sql } from "@/lib/db/sql";
import { transact, type Transaction } from "@/lib/db/transaction";
import { backsIncident } from "@/lib/incidents/evidence";
import { MAPPER } from "./record-rows";

const SHUFFLES_AT_ONCE = 100;
const ROWS_AT_ONCE = 2000;

/** A rerun is part of the story of the shuffle that it repeats. */
const IS_UNNEEDED = sql`NOT ${backsIncident(sql`s.subject_id`)} AND NOT EXISTS (
  SELECT FROM shuffles run WHERE run.application_id = s.application_id AND run.app_shuffle_id = s.app_shuffle_id
    AND ${backsIncident(sql`run.subject_id`)}
)`;

export async function prune({ bulk, records }: Cutoffs): Promise<number> {
  const isOld = (cutoff: Date): Sql => sql`s.arrived_at < ${cutoff}::timestamptz AND ${IS_UNNEEDED}`;
  return (
    (await deleteShuffles(sql`s.evidence IN ('whole', 'thinning', 'thin') AND ${isOld(records)}`)) ||
    (await thinShuffles(
      sql`s.evidence IN ('whole', 'thinning') AND s.status IN ('verified', 'unverified', 'unchecked') AND ${isOld(bulk)}`,
    )) ||
    (await deleteApplications(records))
  );
}

export async function removeCluster(cluster: string): Promise<void> {
  while ((await deleteShuffles(sql`s.cluster = ${cluster}`)) > 0);
  await db().shuffleApplication.deleteMany({ where: { cluster } });
}

/** Locks some shuffles and marks them first, so that nothing takes a half-removed one for whole evidence. */
async function claim(tx: Transaction, condition: Sql): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>`
    UPDATE shuffles s SET evidence = 'thinning'
    WHERE subject_id = ANY(ARRAY(SELECT subject_id FROM shuffles s WHERE ${condition} LIMIT ${SHUFFLES_AT_ONCE})) AND ${condition}
    RETURNING subject_id::text AS id`;
  return rows.map(({ id }) => id);
}

/** A condition for the first rows that meet `condition`. It is a range of keys, since a join may be planned badly. */
async function someRecords(tx: Transaction, ids: string[], condition: Sql): Promise<Sql> {
  const all = sql`subject_id = ANY(${ids}::uuid[]) AND ${condition}`;
  const [next] = await tx.$queryRaw<{ id: string; position: number }[]>`
    SELECT subject_id AS id, position FROM shuffle_records WHERE ${all} ORDER BY 1, 2 OFFSET ${ROWS_AT_ONCE} LIMIT 1`;
  return next ? sql`${all} AND (subject_id, position) < (${next.id}::uuid, ${next.position}::int)` : all;
}

/** Removes the mappers' arrays, which are nearly all of a shuffle's size. */
function thinShuffles(condition: Sql): Promise<number> {
  return transact(async (tx) => {
    const ids = await claim(tx, condition);
    if (ids.length === 0) return 0;
    const thinned = await tx.$executeRaw`
      UPDATE shuffle_records SET cells = NULL WHERE ${await someRecords(tx, ids, sql`kind = ${MAPPER} AND cells IS NOT NULL`)}`;
    if (thinned < ROWS_AT_ONCE)
      await tx.shuffle.updateMany({ where: { subjectId: { in: ids } }, data: { evidence: "thin" } });
    return thinned || ids.length;
  });
}

function deleteShuffles(condition: Sql): Promise<number> {
  return transact(async (tx) => {
    const ids = await claim(tx, condition);
    if (ids.length === 0) return 0;
    const deleted = await tx.$executeRaw`DELETE FROM shuffle_records WHERE ${await someRecords(tx, ids, sql`true`)}`;
    if (deleted === ROWS_AT_ONCE) return deleted;
    const where = { subjectId: { in: ids } };
    await tx.shuffleBlock.deleteMany({ where });
    await tx.shufflePartition.deleteMany({ where });
    await tx.shuffleFault.deleteMany({ where });
    return deleted + (await tx.shuffle.deleteMany({ where })).count;
  });
}

function deleteApplications(cutoff: Date): Promise<number> {
  return db().$executeRaw`
    DELETE FROM shuffle_applications WHERE arrived_at < ${cutoff}::timestamptz AND (subject_id, job_id) IN (
      SELECT subject_id, job_id FROM shuffle_applications a WHERE arrived_at < ${cutoff}::timestamptz
        AND NOT EXISTS (SELECT FROM shuffles WHERE application_id = a.subject_id AND a.job_id IN (job_id, ''))
      LIMIT ${ROWS_AT_ONCE}
    )`;
}
