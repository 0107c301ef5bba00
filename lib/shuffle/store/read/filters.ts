import { z } from "zod";
import { clusterSql } from "@/lib/db/cluster-filter";
import { allOf, likePattern, sql, type Sql } from "@/lib/db/sql";
import { applicationIdOf, shuffleIdOf } from "../ids";
import { wholeMinute } from "../sql";

export type Scope = { cluster?: string; from?: number; to?: number; search?: string };

/** Narrows a list to one application, job or shuffle. */
export type Subject = { cluster?: string; appId?: string; jobId?: string; shuffleId?: number };

export const cursorTime = z.int().min(0).max(Date.UTC(9999, 0));

/** For shuffle_applications under the name `a`. */
export function applicationMatches(search: string): Sql {
  const pattern = likePattern(search);
  return sql`(a.app_id ILIKE ${pattern} OR a.app_name ILIKE ${pattern} OR a.job_id ILIKE ${pattern})`;
}

/** For shuffles under the name `s`. */
export function belongsToMatch(search: string): Sql {
  return sql`EXISTS (
    SELECT FROM shuffle_applications a
    WHERE a.subject_id = s.application_id AND a.job_id IN (s.job_id, '') AND ${applicationMatches(search)}
  )`;
}

/** For shuffles under the name `s`. With a cluster that is one name, it goes by key. */
export function isOfSubject({ cluster, appId, jobId, shuffleId }: Subject): Sql {
  const application = cluster !== undefined && !cluster.endsWith("*") && appId !== undefined && { cluster, appId };
  return allOf([
    clusterSql(cluster, sql`s.cluster`),
    application && sql`s.application_id = ${applicationIdOf(application)}::uuid`,
    application && shuffleId !== undefined && sql`s.subject_id = ${shuffleIdOf({ ...application, shuffleId })}::uuid`,
    appId !== undefined && sql`s.app_id = ${appId}`,
    jobId !== undefined && sql`s.job_id = ${jobId}`,
    shuffleId !== undefined && sql`s.shuffle_id = ${shuffleId}::int`,
  ]);
}

/** For a shuffle or an application that had reports at some time in the range. */
export function wasActive({ from, to }: Scope): Sql {
  return allOf([
    from !== undefined && sql`active_at >= ${wholeMinute(from)}::timestamptz`,
    to !== undefined && sql`first_seen_at <= ${new Date(to)}::timestamptz`,
  ]);
}

/** The name of a shuffle's job or application, for shuffles under the name `s`. */
export const APP_NAME = sql`(
  SELECT app_name FROM shuffle_applications
  WHERE subject_id = s.application_id AND job_id IN (s.job_id, '') AND app_name IS NOT NULL ORDER BY job_id DESC LIMIT 1
)`;
