import { isDeepStrictEqual } from "node:util";
import type { StoreOutcome } from "@/lib/area";
import { jsonTable } from "@/lib/db/json-rows";
import { groupBy } from "@/lib/shared/group-by";
import type { Work } from "@/lib/work";
import type { ApplicationFacts, ApplicationRecord } from "../records";
import type { Outcome } from "../rules/story";
import { applicationIdOf } from "./ids";
import { retell } from "./stories";

/** News for one application or job. `retell` names the partitions whose failures may have been read again. */
export type Touch = {
  cluster: string;
  appId: string;
  jobId: string;
  firstTime: number;
  lastTime: number;
  /** They fill gaps only: what the application says of itself goes first. */
  facts: ApplicationFacts;
  retell: number[] | "all" | null;
};

/** An application whose row this transaction holds. */
export type Application = {
  subjectId: string;
  jobId: string;
  cluster: string;
  appId: string;
  facts: ApplicationFacts;
  factsAt: Date | null;
  outcome: Outcome;
  hasOpenFaults: boolean;
  signalled: Record<string, string>;
};

function keyOf({ cluster, appId, jobId = "" }: { cluster: string; appId: string; jobId?: string }): string {
  return JSON.stringify([cluster, appId, jobId]);
}

/** Brings applications up to date, and gives an outcome for each record. */
export async function touchApplications(
  work: Work,
  fromShuffles: Touch[],
  records: ApplicationRecord[],
): Promise<StoreOutcome[]> {
  const fromRecords = records.map(({ cluster, appId, jobId = "", time }): Touch => {
    return { cluster, appId, jobId, firstTime: time, lastTime: time, facts: {}, retell: null };
  });
  const touches = groupBy([...fromShuffles, ...fromRecords], keyOf);
  if (touches.size === 0) return [];
  const applications = new Map((await lock(work, [...touches.values()])).map((locked) => [keyOf(locked), locked]));

  const outcomes = records.map((record) => declare(applications.get(keyOf(record))!, record));
  const stories = [...touches].flatMap(([key, news]) => {
    const application = applications.get(key)!;
    for (const { facts } of news) application.facts = { ...withoutGaps(facts), ...application.facts };
    const lists = news.flatMap(({ retell }) => (retell === null ? [] : [retell]));
    if (lists.length === 0 && application.outcome === "none") return [];
    return { application, partitionIds: lists.includes("all") ? null : (lists.flat() as number[]) };
  });
  if (stories.length > 0) await retell(work, stories);
  await save(work, [...applications.values()]);
  return outcomes;
}

function withoutGaps(facts: ApplicationFacts): ApplicationFacts {
  return Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined));
}

/** A newer record overrides, and an older one only fills gaps, so the order of delivery does not matter. */
function declare(application: Application, record: ApplicationRecord): StoreOutcome {
  const { appName, engine, celebornVersion, integrityCheckEnabled, ended, time } = record;
  const given = withoutGaps({ appName, engine, celebornVersion, integrityCheckEnabled, ended });
  const { facts, factsAt } = application;
  const isNewest = factsAt === null || time >= factsAt.getTime();
  application.facts = isNewest ? { ...facts, ...given } : { ...given, ...facts };
  if (isNewest) application.factsAt = new Date(time);
  return factsAt !== null && isDeepStrictEqual(facts, application.facts) ? "duplicate" : "accepted";
}

async function lock({ tx, now }: Work, groups: Touch[][]): Promise<Application[]> {
  const wanted = groups.map((touches) => ({
    subject_id: applicationIdOf(touches[0]),
    job_id: touches[0].jobId,
    cluster: touches[0].cluster,
    app_id: touches[0].appId,
    first_seen_at: new Date(touches.reduce((time, { firstTime }) => Math.min(time, firstTime), Infinity)),
    active_at: new Date(touches.reduce((time, { lastTime }) => Math.max(time, lastTime), 0)),
  }));
  const columns =
    "subject_id uuid, job_id text, cluster text, app_id text, first_seen_at timestamptz, active_at timestamptz";
  return tx.$queryRaw<Application[]>`
    INSERT INTO shuffle_applications AS a (subject_id, job_id, cluster, app_id, first_seen_at, active_at, arrived_at)
    SELECT n.*, ${now}::timestamptz FROM ${jsonTable("n", wanted, columns)} ORDER BY subject_id, job_id
    ON CONFLICT (subject_id, job_id) DO UPDATE SET first_seen_at = least(a.first_seen_at, excluded.first_seen_at),
      active_at = greatest(a.active_at, excluded.active_at),
      arrived_at = CASE WHEN excluded.active_at > a.active_at THEN excluded.arrived_at ELSE a.arrived_at END
    RETURNING subject_id::text AS "subjectId", job_id AS "jobId", cluster, app_id AS "appId", facts::json, facts_at AS "factsAt",
      outcome, has_open_faults AS "hasOpenFaults", signalled::json`;
}

async function save({ tx }: Work, applications: Application[]): Promise<void> {
  const rows = applications.map(({ subjectId, jobId, facts, factsAt, outcome, hasOpenFaults, signalled }) => ({
    subject_id: subjectId,
    job_id: jobId,
    app_name: facts.appName,
    check_enabled: facts.integrityCheckEnabled,
    facts: JSON.stringify(facts),
    facts_at: factsAt,
    outcome,
    has_open_faults: hasOpenFaults,
    signalled: JSON.stringify(signalled),
  }));
  const columns = `subject_id uuid, job_id text, app_name text, check_enabled boolean, facts text, facts_at timestamptz,
    outcome text, has_open_faults boolean, signalled text`;
  await tx.$executeRaw`
    UPDATE shuffle_applications a SET app_name = n.app_name, check_enabled = n.check_enabled, facts = n.facts,
      facts_at = n.facts_at, outcome = n.outcome, has_open_faults = n.has_open_faults, signalled = n.signalled
    FROM ${jsonTable("n", rows, columns)}
    WHERE a.subject_id = n.subject_id AND a.job_id = n.job_id AND a.subject_id = ANY(${rows.map((row) => row.subject_id)}::uuid[])`;
}
