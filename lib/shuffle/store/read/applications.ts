import { z } from "zod";
import { db } from "@/lib/db/client";
import { clusterSql } from "@/lib/db/cluster-filter";
import { allOf, sql, type Sql } from "@/lib/db/sql";
import { type Page, type Paging, readCursor, toPage } from "@/lib/http/list-query";
import { orNotFound } from "@/lib/http/problem";
import { text } from "@/lib/ingest/fields";
import type { ApplicationFacts } from "../../records";
import { type Outcome, OUTCOMES } from "../../rules/story";
import { type ApplicationTally, applicationView, type ApplicationView } from "../../views/application";
import { applicationIdOf } from "../ids";
import { applicationMatches, cursorTime, type Scope, wasActive } from "./filters";

type Row = ApplicationTally & {
  subjectId: string;
  cluster: string;
  appId: string;
  jobId: string;
  outcome: Outcome;
  activeAt: Date;
  lastSeenAt: Date;
  facts: ApplicationFacts;
  /** What a Flink application said of itself, which holds for each of its jobs. */
  sharedFacts: ApplicationFacts | null;
};

/** `chosen` selects the applications, and `shuffles` narrows which of their shuffles are added up. */
function withTallies(chosen: Sql, shuffles: Sql): Promise<Row[]> {
  return db().$queryRaw<Row[]>`
    SELECT a.subject_id::text AS "subjectId", a.cluster, a.app_id AS "appId", a.job_id AS "jobId", a.outcome,
      a.active_at AS "activeAt", greatest(a.active_at, tally.newest) AS "lastSeenAt", a.facts::json, tally.*,
      (SELECT facts::json FROM shuffle_applications WHERE subject_id = a.subject_id AND job_id = '') AS "sharedFacts"
    FROM (${chosen}) a, LATERAL (
      SELECT count(*)::int AS shuffles, (count(*) FILTER (WHERE status = 'incomplete'))::int AS incomplete,
        coalesce(sum(bytes_written), 0)::text AS "bytesWritten", coalesce(sum(bytes_verified), 0)::text AS "bytesVerified",
        -- An application's own time moves only once a minute.
        max(to_timestamp((state::json #>> '{arrivals,lastTime}')::float8 / 1000))
          FILTER (WHERE active_at > a.active_at - interval '1 minute') AS newest
      FROM shuffles WHERE application_id = a.subject_id AND ${shuffles}
    ) tally
    ORDER BY a.active_at DESC, a.subject_id DESC, a.job_id DESC`;
}

function viewOf(row: Row): ApplicationView {
  return applicationView(row, { ...row.sharedFacts, ...row.facts }, row);
}

export async function listApplications(
  query: Scope & Paging & { outcome?: Outcome; check?: "off" },
): Promise<Page<ApplicationView>> {
  const { cluster, search, outcome, check, limit } = query;
  const after = readCursor(query.cursor, z.tuple([cursorTime, z.guid(), text(512)]));
  const conditions = allOf([
    clusterSql(cluster),
    wasActive(query),
    search && applicationMatches(search),
    outcome && sql`outcome = ${outcome}`,
    check &&
      sql`EXISTS (SELECT FROM shuffle_applications WHERE subject_id = a.subject_id AND job_id IN (a.job_id, '') AND NOT check_enabled)`,
    after &&
      sql`(active_at, subject_id, job_id) < (${new Date(after[0])}::timestamptz, ${after[1]}::uuid, ${after[2]})`,
    // A Flink application is listed by its jobs, and itself only for shuffles whose job is unknown.
    sql`(job_id <> '' OR NOT EXISTS (SELECT FROM shuffle_applications WHERE subject_id = a.subject_id AND job_id <> '' OFFSET 0)
      OR EXISTS (SELECT FROM shuffles WHERE application_id = a.subject_id AND job_id = '' OFFSET 0))`,
  ]);
  const rows = await withTallies(
    sql`SELECT * FROM shuffle_applications a WHERE ${conditions} ORDER BY active_at DESC, subject_id DESC, job_id DESC LIMIT ${limit + 1}`,
    sql`job_id = a.job_id`,
  );
  const { items, next } = toPage(rows, limit, (row) => [row.activeAt.getTime(), row.subjectId, row.jobId]);
  return { items: items.map(viewOf), next };
}

/** Without a job, a Flink application is told as a whole, and has the story of its worst job. */
export async function readApplication(key: {
  cluster: string;
  appId: string;
  jobId?: string;
}): Promise<ApplicationView> {
  const isOfJob = key.jobId === undefined ? sql`true` : sql`job_id = ${key.jobId}`;
  const [row] = await withTallies(
    sql`SELECT * FROM shuffle_applications WHERE subject_id = ${applicationIdOf(key)}::uuid AND ${isOfJob}
      ORDER BY array_position(${[...OUTCOMES]}::text[], outcome), job_id LIMIT 1`,
    isOfJob,
  );
  const found = orNotFound(row, "No such application has reported, or retention has removed it.");
  const isOneOfItsJobs = key.jobId === undefined && found.jobId !== "";
  return viewOf(isOneOfItsJobs ? { ...found, jobId: "", facts: {} } : found);
}
