import { runWork, type Work } from "@/lib/work";
import { type NamedSource, silenceSignal } from "../rules/silence";

export const WATCH_EVERY_MS = 5000;
/** A longer gap between two rounds of the watch means that no replica was running, or that the database was away. */
const OUTAGE_MS = 25_000;
const SOURCES_AT_ONCE = 500;

/** Tells incidents of each source that has newly gone silent. After an outage of ours, each gets its full time again. */
export async function flagSilentSources({ tx, now, signals }: Work): Promise<void> {
  const [{ since }] = await tx.$queryRaw<{ since: Date }[]>`
    INSERT INTO source_watch AS watch (id, listening_since, checked_at) VALUES (1, ${now}, ${now})
    ON CONFLICT (id) DO UPDATE SET
      checked_at = greatest(watch.checked_at, excluded.checked_at),
      listening_since = CASE WHEN watch.checked_at < ${new Date(now.getTime() - OUTAGE_MS)}
        THEN excluded.listening_since ELSE watch.listening_since END
    RETURNING listening_since AS since`;
  const silent = await tx.$queryRaw<NamedSource[]>`
    UPDATE sources SET flagged = true WHERE id IN (
      SELECT id FROM sources
      WHERE silent_from <= ${now} AND NOT flagged AND ${since}::timestamptz + (silent_from - last_heard_at) <= ${now}
      LIMIT ${SOURCES_AT_ONCE} FOR UPDATE SKIP LOCKED)
    RETURNING id, cluster, name, kind`;
  signals.push(...silent.map((source) => silenceSignal(source, "firing", now)));
}

/** Forgets a source that is gone for good, which ends its incident. Returns null if there is no such source. */
export function retireSource(id: string): Promise<NamedSource | null> {
  return runWork(async ({ tx, now, signals }) => {
    const [source] = await tx.$queryRaw<NamedSource[]>`
      DELETE FROM sources WHERE id = ${id}::uuid RETURNING id, cluster, name, kind`;
    if (source) signals.push(silenceSignal(source, "cleared", now));
    return source ?? null;
  });
}
