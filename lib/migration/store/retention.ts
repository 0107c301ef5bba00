import type { Cutoffs } from "@/lib/area";
import { db } from "@/lib/db/client";
import { sql } from "@/lib/db/sql";
import { transact, type Transaction } from "@/lib/db/transaction";
import { backsIncident } from "@/lib/incidents/evidence";
import { runWork } from "@/lib/work";
import { clearAll } from "./signals";
import { lockSubjects } from "./subjects";

const SUBJECTS_AT_ONCE = 20;
const ROWS_AT_ONCE = 2000;

const IS_UNNEEDED = sql`NOT ${backsIncident(sql`c.subject_id`)}`;

async function deleteSubjects(tx: Transaction, ids: string[]): Promise<number> {
  const where = { subjectId: { in: ids } };
  const { count } = await tx.checkpoint.deleteMany({ where });
  await tx.checkpointScan.deleteMany({ where });
  await tx.checkpointText.deleteMany({ where });
  await tx.checkpointPlan.deleteMany({ where });
  await tx.checkpointChange.deleteMany({ where });
  return count;
}

/** Drops some checkpoints' scans up to their next snapshot, which holds all that those scans showed. */
function pruneScans(cutoff: Date): Promise<number> {
  return transact(async (tx) => {
    const steps = await tx.$queryRaw<{ id: string; time: Date }[]>`
      SELECT c.subject_id AS id, next.time FROM checkpoints c
      CROSS JOIN LATERAL (
        SELECT time FROM checkpoint_scans s
        WHERE s.subject_id = c.subject_id AND snapshot IS NOT NULL AND time > coalesce(c.pruned_to, '-infinity')
        ORDER BY time LIMIT 1) next
      WHERE ${IS_UNNEEDED} AND ${cutoff} > (
        SELECT max(received_at) FROM checkpoint_scans s WHERE s.subject_id = c.subject_id AND s.time <= next.time)
      ORDER BY c.subject_id LIMIT ${SUBJECTS_AT_ONCE} FOR UPDATE OF c SKIP LOCKED`;
    let deleted = 0;
    for (const { id: subjectId, time } of steps) {
      await tx.checkpoint.update({ where: { subjectId }, data: { prunedTo: time }, select: { subjectId: true } });
      deleted += (await tx.checkpointScan.deleteMany({ where: { subjectId, time: { lt: time } } })).count;
      deleted += (await tx.checkpointText.deleteMany({ where: { subjectId, neededUntil: { lt: time } } })).count;
    }
    return deleted;
  });
}

function pruneHistory(cutoff: Date): Promise<number> {
  return db().$executeRaw`
    DELETE FROM checkpoint_changes WHERE (subject_id, position) IN (
      SELECT subject_id, position FROM checkpoint_changes c
      WHERE time < ${cutoff} AND received_at < ${cutoff} AND ${IS_UNNEEDED} LIMIT ${ROWS_AT_ONCE})`;
}

function pruneSilent(cutoff: Date): Promise<number> {
  return transact(async (tx) => {
    const rows = await tx.$queryRaw<{ id: string }[]>`
      SELECT subject_id AS id FROM checkpoints c WHERE received_at < ${cutoff} AND ${IS_UNNEEDED}
      ORDER BY subject_id LIMIT ${SUBJECTS_AT_ONCE} FOR UPDATE OF c SKIP LOCKED`;
    return rows.length === 0
      ? 0
      : deleteSubjects(
          tx,
          rows.map(({ id }) => id),
        );
  });
}

export async function prune({ bulk, charts }: Cutoffs): Promise<number> {
  return (await pruneScans(bulk)) || (await pruneHistory(charts)) || pruneSilent(charts);
}

/** Says whether there was such a checkpoint. */
export function removeCheckpoint(cluster: string, id: string): Promise<boolean> {
  return runWork(async (work) => {
    const [subject] = await lockSubjects(work.tx, [id]);
    if (subject?.cluster !== cluster) return false;
    work.signals.push(...clearAll(subject, work.now.getTime()));
    return (await deleteSubjects(work.tx, [id])) > 0;
  });
}

export async function removeCluster(cluster: string): Promise<void> {
  for (;;) {
    const rows = await db().checkpoint.findMany({
      where: { cluster },
      select: { subjectId: true },
      take: SUBJECTS_AT_ONCE,
    });
    if (rows.length === 0) break;
    await transact((tx) =>
      deleteSubjects(
        tx,
        rows.map(({ subjectId }) => subjectId),
      ),
    );
  }
  await db().clusterEngine.deleteMany({ where: { cluster } });
}
