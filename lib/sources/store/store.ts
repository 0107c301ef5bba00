import type { Received, StoreOutcome } from "@/lib/area";
import { jsonRows } from "@/lib/db/json-rows";
import { subjectId } from "@/lib/db/subject-id";
import type { Work } from "@/lib/work";
import type { HeartbeatRecord } from "../records";
import { allowedSilenceMs, type NamedSource, silenceSignal } from "../rules/silence";

type Heartbeat = Received<HeartbeatRecord>;

/** Silence is measured from arrival, so a collector's wrong clock cannot make it look silent. */
export async function store({ tx, now, signals }: Work, heartbeats: Heartbeat[]): Promise<StoreOutcome[]> {
  const newest = new Map<string, Heartbeat>();
  for (const heartbeat of heartbeats.toSorted((a, b) => a.time - b.time)) {
    newest.set(subjectId(heartbeat.cluster, heartbeat.kind, heartbeat.name), heartbeat);
  }
  const rows = [...newest].map(([id, heartbeat]) => ({
    id,
    cluster: heartbeat.cluster,
    name: heartbeat.name,
    kind: heartbeat.kind,
    version: heartbeat.version,
    detail: heartbeat.detail,
    problems: heartbeat.problems ?? [],
    dropped: heartbeat.dropped ?? 0,
    interval_seconds: heartbeat.intervalSeconds,
    sent_at: new Date(heartbeat.time),
    first_heard_at: now,
    last_heard_at: now,
    silent_from: heartbeat.signOff ? null : new Date(now.getTime() + allowedSilenceMs(heartbeat.intervalSeconds)),
    flagged: false,
  }));
  // The condition keeps a beat that was delayed on its way from undoing the sign-off that followed it.
  const heard = await tx.$queryRaw<(NamedSource & { flagged: boolean })[]>`
    INSERT INTO sources SELECT * FROM jsonb_populate_recordset(NULL::sources, ${jsonRows(rows)}::jsonb) ORDER BY id
    ON CONFLICT (id) DO UPDATE SET
      version = excluded.version, detail = excluded.detail, problems = excluded.problems, dropped = excluded.dropped,
      interval_seconds = excluded.interval_seconds, sent_at = excluded.sent_at, last_heard_at = excluded.last_heard_at,
      silent_from = excluded.silent_from
    WHERE sources.silent_from IS NOT NULL OR excluded.sent_at >= sources.sent_at
    RETURNING id, cluster, name, kind, flagged`;
  const back = heard.filter(({ flagged }) => flagged);
  if (back.length > 0) {
    await tx.source.updateMany({ where: { id: { in: back.map(({ id }) => id) } }, data: { flagged: false } });
    signals.push(...back.map((source) => silenceSignal(source, "cleared", now)));
  }
  return heartbeats.map(() => "accepted");
}
