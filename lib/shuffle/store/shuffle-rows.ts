import { jsonTable } from "@/lib/db/json-rows";
import { sql, type Sql } from "@/lib/db/sql";
import type { Work } from "@/lib/work";
import {
  newDerived,
  newState,
  shownLife,
  Shuffle,
  type ShuffleKey,
  type ShuffleState,
  statusOf,
} from "../rules/shuffle";
import { applicationIdOf, shuffleIdOf } from "./ids";
import { wholeMinute } from "./sql";

export function parseState({ state }: { state: string }): ShuffleState {
  return JSON.parse(state);
}

type LockedRow = { subjectId: string; applicationId: string; state: string; isStalled: boolean; isWhole: boolean };

/** A shuffle whose row this transaction holds. */
export class LockedShuffle extends Shuffle {
  readonly subjectId: string;
  readonly applicationId: string;
  /** As it was stored; null if the shuffle is new. */
  readonly before: ShuffleState | null;
  readonly hasStoredState: boolean;
  readonly partitionsRead = new Set<number>();
  isChanged = false;
  hasNewFaults = false;

  constructor(
    key: ShuffleKey,
    readonly row: LockedRow,
    time: number,
    isReset: boolean,
  ) {
    const state = row.state ? parseState(row) : newState(time);
    super(key, isReset ? { ...state, derived: newDerived() } : state);
    this.subjectId = row.subjectId;
    this.applicationId = row.applicationId;
    this.before = row.state ? parseState(row) : null;
    this.hasStoredState = this.before !== null && !isReset;
  }
}

/** Locks shuffles in key order, creating those that are new. `isReset` forgets all that was derived. */
export async function lockShuffles(
  { tx, now }: Work,
  keys: (ShuffleKey & { time: number })[],
  isReset = false,
): Promise<LockedShuffle[]> {
  const wanted = keys.map((key) => ({
    subject_id: shuffleIdOf(key),
    application_id: applicationIdOf(key),
    cluster: key.cluster,
    app_id: key.appId,
    shuffle_id: key.shuffleId,
  }));
  const columns = "subject_id uuid, application_id uuid, cluster text, app_id text, shuffle_id int";
  const rows = await tx.$queryRaw<LockedRow[]>`
    INSERT INTO shuffles (subject_id, application_id, cluster, app_id, shuffle_id, first_seen_at, active_at, arrived_at)
    SELECT n.*, minute, minute, minute
    FROM ${jsonTable("n", wanted, columns)}, (SELECT ${wholeMinute(now.getTime())}::timestamptz AS minute) clock
    ORDER BY subject_id
    ON CONFLICT (subject_id) DO UPDATE SET arrived_at = CASE WHEN ${isReset}::boolean THEN shuffles.arrived_at ELSE excluded.arrived_at END
    RETURNING subject_id::text AS "subjectId", application_id::text AS "applicationId", state,
      is_stalled AS "isStalled", evidence = 'whole' AS "isWhole"`;
  const byId = new Map(rows.map((row) => [row.subjectId, row]));
  return keys.map(({ cluster, appId, shuffleId, time }, index) => {
    return new LockedShuffle({ cluster, appId, shuffleId }, byId.get(wanted[index].subject_id)!, time, isReset);
  });
}

export function updateShuffles(shuffles: LockedShuffle[], now: Date): Sql {
  const rows = shuffles.map((shuffle) => {
    const { subjectId, arrivals, derived, before } = shuffle;
    const { bytesWritten, bytesVerified } = shownLife(derived);
    return {
      subject_id: subjectId,
      status: statusOf(shuffle),
      state: JSON.stringify({ arrivals, derived }),
      job_id: derived.labels.jobId ?? "",
      app_shuffle_id: derived.labels.appShuffleId,
      bytes_written: bytesWritten,
      bytes_verified: bytesVerified,
      first_seen_at: new Date(arrivals.firstTime),
      active_at: wholeMinute(arrivals.lastTime),
      has_advanced:
        derived.nextSeq !== before?.derived.nextSeq ||
        derived.life.mappersReported !== before.derived.life.mappersReported,
    };
  });
  const columns = `subject_id uuid, status text, state text, job_id text, app_shuffle_id int, bytes_written numeric,
    bytes_verified numeric, first_seen_at timestamptz, active_at timestamptz, has_advanced boolean`;
  return sql`
    UPDATE shuffles s SET status = n.status, state = n.state, job_id = n.job_id, app_shuffle_id = n.app_shuffle_id,
      bytes_written = n.bytes_written, bytes_verified = n.bytes_verified, first_seen_at = n.first_seen_at, active_at = n.active_at,
      is_stalled = s.is_stalled AND n.status = 'incomplete',
      incomplete_since = CASE WHEN n.status <> 'incomplete' THEN NULL
        WHEN n.has_advanced OR s.incomplete_since IS NULL THEN ${now}::timestamptz ELSE s.incomplete_since END
    FROM ${jsonTable("n", rows, columns)}
    WHERE s.subject_id = n.subject_id AND s.subject_id = ANY(${shuffles.map(({ subjectId }) => subjectId)}::uuid[])`;
}
