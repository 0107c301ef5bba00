import { jsonTable } from "@/lib/db/json-rows";
import { sql, type Sql } from "@/lib/db/sql";
import type { Transaction } from "@/lib/db/transaction";
import { groupBy } from "@/lib/shared/group-by";
import type { Work } from "@/lib/work";
import { Rank } from "../rules/fault";
import { type FaultCounts, outcomeOf, worstOutcome } from "../rules/story";
import type { Application } from "./applications";
import { findReruns } from "./reruns";
import { signalFailures } from "./signals";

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
    ${jsonTable("q", rows, "story int, application_id uuid, job_id text, partition_ids int[]")}, LATERAL (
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
