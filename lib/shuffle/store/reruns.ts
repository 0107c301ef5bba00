import { jsonTable } from "@/lib/db/json-rows";
import { sql, type Sql } from "@/lib/db/sql";
import type { Transaction } from "@/lib/db/transaction";
import { groupBy } from "@/lib/shared/group-by";
import { Rank } from "../rules/fault";
import { WHOLE } from "../rules/verdicts";
import { LOGGED, MAPPER, READER } from "./record-rows";
import { lookUp } from "./sql";

/** An open fault, and a shuffle in which its data may have been read again. */
type Candidate = {
  faultSubjectId: string;
  key: string;
  partitionId: number | null;
  mapId: number | null;
  start: number;
  end: number;
  position: number | null;
  seenAt: Date;
  subjectId: string;
  shuffleId: number;
  /** A pending range has been checked against its own mappers, so it is sound unless it has a fault of its own. */
  isPendingSound: boolean;
};

/**
 * Marks faults whose data was then read cleanly: by a retry in the same shuffle, under Spark in a later shuffle with the
 * same appShuffleId, or under Flink from another attempt of the same producer. Damage that a task accepted never is.
 */
export async function findReruns(tx: Transaction, troubled: Sql): Promise<void> {
  const repairs = await thoseReadCleanly(tx, await listCandidates(tx, troubled));
  if (repairs.length === 0) return;
  const rows = repairs.map(({ faultSubjectId, key, shuffleId }) => ({ id: faultSubjectId, key, again: shuffleId }));
  await tx.$executeRaw`
    UPDATE shuffle_faults f SET repaired_by = found.again
    FROM (SELECT id, key, min(again) AS again FROM ${jsonTable("n", rows, "id uuid, key text, again int")} GROUP BY 1, 2) found
    WHERE f.subject_id = found.id AND f.key = found.key`;
}

function listCandidates(tx: Transaction, troubled: Sql): Promise<Candidate[]> {
  return tx.$queryRaw<Candidate[]>`
    SELECT f.subject_id::text AS "faultSubjectId", f.key, f.partition_id AS "partitionId", f.map_id AS "mapId",
      f.start_index AS start, f.end_index AS "end", f.position, f.seen_at AS "seenAt",
      again.subject_id::text AS "subjectId", again.shuffle_id AS "shuffleId",
      f.rank <> ${Rank.possiblySuspect}::int AND (again.subject_id = s.subject_id
        OR NOT EXISTS (SELECT FROM shuffle_faults WHERE subject_id = again.subject_id AND key = f.key OFFSET 0)) AS "isPendingSound"
    FROM ${troubled}, LATERAL (
      SELECT * FROM shuffle_faults
      WHERE subject_id = s.subject_id AND repaired_by IS NULL AND rank NOT IN (${Rank.suspect}::int, ${Rank.false_alarm}::int)
        AND (q.partition_ids IS NULL OR partition_id = ANY(q.partition_ids) OR partition_id IS NULL OR map_id IS NOT NULL)
      OFFSET 0
    ) f, LATERAL (
      SELECT s.subject_id, s.shuffle_id UNION ALL
      SELECT subject_id, shuffle_id FROM shuffles
      WHERE application_id = s.application_id AND app_shuffle_id = s.app_shuffle_id AND shuffle_id > s.shuffle_id
    ) again`;
}

/** For each candidate, its own partition and those that its producer's other attempts wrote. */
async function partitionsOf(tx: Transaction, candidates: Candidate[]): Promise<number[][]> {
  const produced = candidates.flatMap(({ faultSubjectId, mapId }, candidate) =>
    mapId === null ? [] : { subjectId: faultSubjectId, mapId, candidate },
  );
  const attempts = await lookUp<(typeof produced)[number], { id: number }>(
    tx,
    produced,
    { "slot int": ({ mapId }) => mapId },
    (questions) => sql`
      SELECT q.question, r.end_index AS id FROM ${questions}, LATERAL (
        SELECT end_index FROM shuffle_records WHERE subject_id = q.subject_id AND kind = ${MAPPER} AND slot = q.slot OFFSET 0
      ) r`,
  );
  const byCandidate = groupBy(attempts, ({ question }) => produced[question].candidate);
  return candidates.map(({ partitionId }, candidate) => [
    ...(partitionId === null ? [] : [partitionId]),
    ...(byCandidate.get(candidate) ?? []).map(({ id }) => id),
  ]);
}

async function thoseReadCleanly(tx: Transaction, candidates: Candidate[]): Promise<Candidate[]> {
  const partitions = await partitionsOf(tx, candidates);
  const isSameSpan = sql`r.end_index = q.end_index AND (r.start_index = q.start_index OR q.end_index = ${WHOLE}::int)`;
  const isRetry = sql`${isSameSpan} AND CASE WHEN r.position >= 0 AND q.position IS NOT NULL THEN r.position > q.position
    ELSE r.time_ms > q.seen_ms END`;
  const isSoundPart = sql`r.result = 'waiting_for_parts' AND r.kind = ${READER} AND ${isSameSpan} AND q.is_pending_sound`;
  const clean = await lookUp(
    tx,
    candidates.map((candidate, at) => ({ ...candidate, slots: partitions[at] })),
    {
      "slots text": ({ slots }) => `{${slots.join()}}`,
      "start_index int": ({ start }) => start,
      "end_index int": ({ end }) => end,
      "position int": ({ position }) => position,
      "seen_ms bigint": ({ seenAt }) => seenAt.getTime(),
      "is_rerun boolean": ({ subjectId, faultSubjectId }) => subjectId !== faultSubjectId,
      "is_unplaced boolean": ({ partitionId }) => partitionId === null,
      "is_pending_sound boolean": ({ isPendingSound }) => isPendingSound,
    },
    (questions) => sql`
      SELECT q.question FROM ${questions}
      WHERE EXISTS (
        SELECT FROM shuffle_records r
        WHERE r.subject_id = q.subject_id AND r.kind IN (${READER}, ${LOGGED}) AND r.slot = ANY(q.slots::int[])
          AND (r.result IN ('whole_match', 'parts_match', 'map_match') OR ${isSoundPart}) AND (q.is_rerun OR ${isRetry})
        OFFSET 0
      ) OR (q.is_unplaced AND q.is_rerun AND EXISTS (
        SELECT FROM shuffle_records WHERE subject_id = q.subject_id AND result IN ('whole_match', 'parts_match') OFFSET 0
      ))`,
  );
  return clean.map(({ question }) => candidates[question]);
}
