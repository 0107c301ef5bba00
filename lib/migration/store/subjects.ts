import { jsonRows } from "@/lib/db/json-rows";
import type { Transaction } from "@/lib/db/transaction";
import { type Declared, judge, type Status, type Verdict } from "../rules/judge";
import type { DatedPlan, Engine, Plan } from "../rules/plan";
import { isBlocking } from "../rules/readiness";
import type { Track } from "../rules/track";

export interface StoredPlan extends DatedPlan {
  id: string;
  position: number;
}

/** A checkpoint as it is stored, with all that its verdict depends on. */
export interface Subject extends Declared {
  id: string;
  cluster: string;
  location: string;
  track: Track | null;
  plans: StoredPlan[];
  status: Status | null;
  alarm: string | null;
  scanCount: number;
  planCount: number;
  changeCount: number;
  changedAt: Date | null;
  prunedTo: Date | null;
}

export const parseStored = <Value>(json: string | null | undefined): Value | null => (json ? JSON.parse(json) : null);

export const inTimeOrder = (a: StoredPlan, b: StoredPlan): number => a.time - b.time || a.position - b.position;

export const verdictOf = (subject: Subject): Verdict => judge(subject.track, subject);

/** In the order of `ids`, leaving out any that do not exist. */
export async function loadSubjects(tx: Transaction, ids: string[]): Promise<Subject[]> {
  const rows = await tx.$queryRaw<(Omit<Subject, "track"> & { track: string | null; engine: string | null })[]>`
    SELECT subject_id AS id, cluster, location, track, status, alarm, engine, scan_count AS "scanCount",
      plan_count AS "planCount", change_count AS "changeCount", changed_at AS "changedAt", pruned_to AS "prunedTo"
    FROM checkpoints LEFT JOIN cluster_engines USING (cluster) WHERE subject_id = ANY(${ids}::uuid[])`;
  const subjects = new Map<string, Subject>(
    rows.map(({ track, engine, ...row }) => [
      row.id,
      { ...row, track: parseStored<Track>(track), clusterEngine: parseStored<Engine>(engine), plans: [] },
    ]),
  );
  const plans = await tx.$queryRaw<{ subject: string; id: string; time: Date; position: number; plan: string }[]>`
    SELECT subject_id AS subject, plan_id AS id, time, position, plan
    FROM checkpoint_plans WHERE subject_id = ANY(${ids}::uuid[]) ORDER BY time, position`;
  for (const { subject, id, time, position, plan } of plans) {
    subjects.get(subject)?.plans.push({ ...(JSON.parse(plan) as Plan), id, position, time: time.getTime() });
  }
  return ids.flatMap((id) => subjects.get(id) ?? []);
}

/** Loads subjects, and keeps other writers from them until the transaction ends. */
export async function lockSubjects(tx: Transaction, ids: string[]): Promise<Subject[]> {
  await tx.$executeRaw`SELECT FROM checkpoints WHERE subject_id = ANY(${ids}::uuid[]) ORDER BY subject_id FOR UPDATE`;
  return loadSubjects(tx, ids);
}

export async function createSubjects(
  tx: Transaction,
  places: Pick<Subject, "id" | "cluster" | "location">[],
  now: Date,
): Promise<void> {
  // The update locks a row that exists, so that it cannot be removed before it is loaded.
  await tx.$executeRaw`
    INSERT INTO checkpoints (subject_id, cluster, location, received_at)
    SELECT *, ${now}::timestamptz
    FROM unnest(${places.map(({ id }) => id)}::uuid[], ${places.map(({ cluster }) => cluster)}::text[],
      ${places.map(({ location }) => location)}::text[]) AS place (id)
    ORDER BY id
    ON CONFLICT (subject_id) DO UPDATE SET received_at = excluded.received_at`;
}

export async function saveSubjects(tx: Transaction, judged: { subject: Subject; verdict: Verdict }[]): Promise<void> {
  const rows = judged.map(
    ({ subject: { id, track, alarm, scanCount, planCount, changeCount, changedAt }, verdict }) => ({
      id,
      track: track && JSON.stringify(track),
      query_name: track?.queryName,
      query_id: track?.queryId,
      status: verdict.status,
      obstacles: verdict.status === "v1_blocked" ? [...verdict.blockers, ...verdict.problems.filter(isBlocking)] : [],
      alarm,
      scan_count: scanCount,
      plan_count: planCount,
      change_count: changeCount,
      scanned_at: track && new Date(track.scannedAt),
      changed_at: changedAt,
    }),
  );
  await tx.$executeRaw`
    UPDATE checkpoints SET track = new.track, query_name = new.query_name, query_id = new.query_id,
      status = new.status, obstacles = new.obstacles, alarm = new.alarm, scan_count = new.scan_count,
      plan_count = new.plan_count, change_count = new.change_count, scanned_at = new.scanned_at,
      changed_at = new.changed_at
    FROM json_to_recordset(${jsonRows(rows)}::json) AS new (id uuid, track text, query_name text, query_id text,
      status text, obstacles text[], alarm text, scan_count int, plan_count int, change_count int,
      scanned_at timestamptz, changed_at timestamptz)
    WHERE subject_id = new.id`;
}
