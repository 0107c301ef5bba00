import type { Transaction } from "@/lib/db/transaction";
import type { Work } from "@/lib/work";
import { Rank } from "../rules/fault";
import { groupBy } from "../rules/group";
import { type FaultCounts, outcomeOf, worstOutcome } from "../rules/story";
import { WHOLE } from "../rules/verdicts";
import type { Application } from "./applications";
import { LOGGED, MAPPER, READER } from "./record-rows";
import { signalFailures } from "./signals";
import { sql, type Sql, textTable } from "./sql";

/** `partitionIds` limits the search for clean reruns; null searches for all. */
export type Story = { application: Application; partitionIds: number[] | null };

/** A shuffle that has faults, with their counts and the worst of them. */
export type TroubledShuffle = FaultCounts & {
  story: number;
  subjectId: string;
  shuffleId: number;
  state: string;
  lastSeenAt: Date;
  body: string;
};

/** Works out again what became of each application, and signals what is news. */
export async function retell(work: Work, stories: Story[]): Promise<void> {
  const rows = stories.map(({ application, partitionIds }, story) => {
    return { story, application_id: application.subjectId, job_id: application.jobId, partition_ids: partitionIds };
  });
  const troubled = sql`
    ${textTable("q", rows, "story int, application_id uuid, job_id text, partition_ids int[]")}, LATERAL (
      SELECT * FROM shuffles
      WHERE application_id = q.application_id AND job_id = q.job_id AND status IN ('mismatch', 'failed') OFFSET 0
    ) s`;
  await findReruns(work.tx, troubled);
  const byStory = groupBy(await countFaults(work.tx, troubled), (shuffle) => shuffle.story);
  stories.forEach(({ application }, story) => {
    const shuffles = byStory.get(story) ?? [];
    application.outcome = worstOutcome(shuffles.map(outcomeOf));
    application.hasOpenFaults = shuffles.some(({ open }) => open > 0);
    signalFailures(work, application, shuffles);
  });
}

/**
 * Marks faults whose data was then read cleanly: by a retry in the same shuffle, under Spark in a later shuffle with the
 * same appShuffleId, or under Flink from another attempt of the same producer. Damage that a task accepted never is.
 */
async function findReruns(tx: Transaction, troubled: Sql): Promise<void> {
  const isSameSpan = sql`r.end_index = f.end_index AND (r.start_index = f.start_index OR f.end_index = ${WHOLE}::int)`;
  const isRetry = sql`${isSameSpan} AND CASE WHEN r.position >= 0 AND f.position IS NOT NULL THEN r.position > f.position
    ELSE r.time_ms > extract(epoch FROM f.seen_at) * 1000 END`;
  // A pending range has been checked against its own mappers, so it is sound unless it has a fault of its own.
  const isSoundPart = sql`r.result = 'waiting_for_parts' AND r.kind = ${READER} AND ${isSameSpan} AND f.rank <> ${Rank.possiblySuspect}::int
    AND (again.subject_id = s.subject_id OR NOT EXISTS (SELECT FROM shuffle_faults WHERE subject_id = again.subject_id AND key = f.key))`;
  await tx.$executeRaw`
    UPDATE shuffle_faults SET repaired_by = found.shuffle_id FROM (
      SELECT f.subject_id, f.key, min(again.shuffle_id) AS shuffle_id
      FROM ${troubled}, LATERAL (
        SELECT * FROM shuffle_faults
        WHERE subject_id = s.subject_id AND repaired_by IS NULL AND rank NOT IN (${Rank.suspect}::int, ${Rank.false_alarm}::int)
          AND (q.partition_ids IS NULL OR partition_id = ANY(q.partition_ids) OR partition_id IS NULL OR map_id IS NOT NULL)
        OFFSET 0
      ) f, LATERAL (
        SELECT s.subject_id, s.shuffle_id UNION ALL
        SELECT subject_id, shuffle_id FROM shuffles
        WHERE application_id = s.application_id AND app_shuffle_id = s.app_shuffle_id AND shuffle_id > s.shuffle_id
      ) again, LATERAL (
        SELECT array_append(array_agg(end_index), f.partition_id) AS ids FROM shuffle_records
        WHERE subject_id = s.subject_id AND kind = ${MAPPER} AND slot = f.map_id
      ) partitions
      WHERE EXISTS (
        SELECT FROM shuffle_records r
        WHERE r.subject_id = again.subject_id AND r.kind IN (${READER}, ${LOGGED}) AND r.slot = ANY(partitions.ids)
          AND (r.result IN ('whole_match', 'parts_match', 'map_match') OR ${isSoundPart})
          AND (again.subject_id <> s.subject_id OR ${isRetry})
        OFFSET 0
      ) OR (f.partition_id IS NULL AND again.subject_id <> s.subject_id AND EXISTS (
        SELECT FROM shuffle_records WHERE subject_id = again.subject_id AND result IN ('whole_match', 'parts_match')
      ))
      GROUP BY 1, 2
    ) found WHERE shuffle_faults.subject_id = found.subject_id AND shuffle_faults.key = found.key`;
}

function countFaults(tx: Transaction, troubled: Sql): Promise<TroubledShuffle[]> {
  const count = (condition: Sql): Sql => sql`(count(*) FILTER (WHERE ${condition}))::int`;
  const isOpen = sql`repaired_by IS NULL AND kind <> 'false_alarm'`;
  return tx.$queryRaw<TroubledShuffle[]>`
    SELECT q.story, s.subject_id::text AS "subjectId", s.shuffle_id AS "shuffleId", s.state, counts.*, worst.body
    FROM ${troubled}, LATERAL (
      SELECT count(*)::int AS "all", max(seen_at) AS "lastSeenAt",
        ${count(sql`rank = ${Rank.suspect}::int`)} AS suspect,
        ${count(sql`${isOpen} AND rank = ${Rank.possiblySuspect}::int`)} AS "possiblySuspect",
        ${count(sql`kind = 'false_alarm'`)} AS "falseAlarms",
        ${count(isOpen)} AS open,
        ${count(sql`${isOpen} AND kind IN ('damaged', 'blamed')`)} AS "openMismatches"
      FROM shuffle_faults WHERE subject_id = s.subject_id
    ) counts, LATERAL (
      SELECT body FROM shuffle_faults WHERE subject_id = s.subject_id ORDER BY repaired_by NULLS FIRST, rank, seen_at, key LIMIT 1
    ) worst`;
}
