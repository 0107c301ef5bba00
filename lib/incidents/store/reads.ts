import { z } from "zod";
import { db } from "@/lib/db/client";
import { clusterSql } from "@/lib/db/cluster-filter";
import { allOf, likePattern, sql, type Sql } from "@/lib/db/sql";
import { type Page, type Paging, readCursor, toPage } from "@/lib/http/list-query";
import {
  AREAS,
  type EntryKind,
  type Incident,
  type IncidentArea,
  type Part,
  type Severity,
  type State,
  STATES,
} from "../rules/model";
import { type IncidentView, viewOf } from "../view";
import { fromRows, type Row } from "./rows";

export interface IncidentFilter extends Paging {
  cluster?: string;
  area?: string;
  severity?: string;
  state?: State[];
  q?: string;
  sort: "worst" | "newest";
}

export interface IncidentList extends Page<IncidentView> {
  total: number;
  /** Of all that fit the other filters, whichever states were asked for. */
  counts: Record<State, number>;
  /** Likewise. Open and acknowledged incidents count under their severity. */
  byArea: Record<IncidentArea, Record<Severity | "muted", number>>;
}

export type PartView = Pick<Part, "name" | "state" | "severity" | "title" | "advice" | "href" | "evidenceAt">;

export interface TimelineEntry {
  seq: bigint;
  at: Date;
  kind: EntryKind;
  actor: string | null;
  text: string;
}

/** Lists run from the highest rank down, then from the latest time. */
const rankedKey = z.tuple([z.int32(), z.iso.datetime({ precision: 3 }).startsWith("2"), z.guid()]);
type Ranked = { rank: number; sortedAt: Date; id: string };

/** Among critical incidents, damage that got through comes before damage that was stopped. */
const WORST_FIRST = sql`
  3 * array_position(ARRAY['resolved', 'muted', 'acknowledged', 'open'], state) + CASE
    WHEN severity <> 'critical' OR state = 'resolved' THEN 0
    WHEN EXISTS (SELECT 1 FROM incident_parts part
      WHERE part.incident_id = incidents.id AND part.state = 'firing' AND part.severity = 'critical' AND part.urgent) THEN 2
    ELSE 1 END`;
const FIRING_FIRST = sql`4 * (state = 'firing')::int + 2 * (severity = 'critical')::int + urgent::int`;

/** One page of `rows`, which must have the columns `rank`, `sorted_at` and `id`. */
async function rankedPage<Model>(rows: Sql, { limit, cursor }: Paging): Promise<Page<Model>> {
  const key = readCursor(cursor, rankedKey);
  const after = key
    ? sql`(rank, sorted_at, id) < (${key[0]}::int, ${key[1]}::timestamptz, ${key[2]}::uuid)`
    : sql`true`;
  const found = await db().$queryRaw<Row[]>`
    SELECT * FROM (${rows}) AS ranked WHERE ${after} ORDER BY rank DESC, sorted_at DESC, id DESC LIMIT ${limit + 1}`;
  return toPage(fromRows<Model & Ranked>(found), limit, ({ rank, sortedAt, id }) => [rank, sortedAt, id]);
}

export async function listIncidents(filter: IncidentFilter): Promise<IncidentList> {
  const { cluster, area, severity, q, sort, state: states = [...STATES] } = filter;
  const where = allOf([
    clusterSql(cluster),
    area && sql`area = ${area}`,
    severity && sql`severity = ${severity}`,
    q && sql`concat_ws(' ', title, cluster, key) ILIKE ${likePattern(q)}`,
  ]);
  // Sorting by when it opened, and not by its last report, keeps rows still while they are read and paged through.
  const page = await rankedPage<Incident>(
    sql`SELECT *, ${sort === "worst" ? WORST_FIRST : sql`0`} AS rank, opened_at AS sorted_at
      FROM incidents WHERE ${where} AND state = ANY(${states}::text[])`,
    filter,
  );
  const counts = { open: 0, acknowledged: 0, muted: 0, resolved: 0 };
  const byArea = Object.fromEntries(
    AREAS.map((name) => [name, { critical: 0, warning: 0, muted: 0 }]),
  ) as IncidentList["byArea"];
  const tallies = await db().$queryRaw<(Pick<Incident, "state" | "area" | "severity"> & { count: number })[]>`
    SELECT state, area, severity, count(*)::int FROM incidents WHERE ${where} GROUP BY state, area, severity`;
  for (const tally of tallies) {
    counts[tally.state] += tally.count;
    if (tally.state !== "resolved")
      byArea[tally.area][tally.state === "muted" ? "muted" : tally.severity] += tally.count;
  }
  const total = [...new Set(states)].reduce((sum, state) => sum + counts[state], 0);
  return { items: page.items.map(viewOf), next: page.next, total, counts, byArea };
}

export async function findIncident(id: string): Promise<Incident | null> {
  return (await db().incident.findUnique({ where: { id } })) as Incident | null;
}

export async function listParts(incidentId: string, paging: Paging): Promise<Page<PartView>> {
  const { items, next } = await rankedPage<Part>(
    sql`SELECT *, ${FIRING_FIRST} AS rank, evidence_at AS sorted_at FROM incident_parts WHERE incident_id = ${incidentId}::uuid`,
    paging,
  );
  return {
    items: items.map(({ name, state, severity, title, advice, href, evidenceAt }) => ({
      name,
      state,
      severity,
      title,
      advice,
      href,
      evidenceAt,
    })),
    next,
  };
}

/** Newest first. */
export async function listTimeline(incidentId: string, { limit, cursor }: Paging): Promise<Page<TimelineEntry>> {
  const entries = await db().incidentEntry.findMany({
    where: { incidentId, seq: { lt: readCursor(cursor, z.int()) } },
    omit: { incidentId: true },
    orderBy: { seq: "desc" },
    take: limit + 1,
  });
  return toPage(entries as TimelineEntry[], limit, ({ seq }) => Number(seq));
}
