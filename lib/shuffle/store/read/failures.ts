import { z } from "zod";
import { db } from "@/lib/db/client";
import { allOf, likePattern, sql } from "@/lib/db/sql";
import { type Page, type Paging, readCursor, toPage } from "@/lib/http/list-query";
import { text } from "@/lib/ingest/fields";
import type { FaultKind } from "../../rules/fault";
import type { ShuffleKey } from "../../rules/shuffle";
import { isMapShuffle } from "../../rules/summary";
import { failureView, type FailureView } from "../../views/failure";
import { parseFault } from "../fault-rows";
import { parseState } from "../shuffle-rows";
import { APP_NAME, belongsToMatch, isOfSubject, type Scope, type Subject } from "./filters";

export type FailureQuery = Scope &
  Subject &
  Paging & { kind?: FaultKind; task?: string; host?: string; worker?: string; sort: "newest" | "worst" };

type Row = ShuffleKey & {
  subjectId: string;
  key: string;
  weight: number;
  state: string;
  body: string;
  appName: string | null;
  repairedBy: number | null;
};

/** Both orders descend by one number, and then by key. Worst first puts what was read again cleanly last. */
const WEIGHTS = {
  newest: { value: sql`extract(epoch FROM f.seen_at) * 1000`, order: sql`f.seen_at` },
  worst: { value: sql`-(f.rank + CASE WHEN f.repaired_by IS NULL THEN 0 ELSE 10 END)`, order: sql`weight` },
};

export async function listFailures(query: FailureQuery): Promise<Page<FailureView>> {
  const { from, to, search, kind, task, host, worker, limit } = query;
  const weight = WEIGHTS[query.sort];
  const after = readCursor(query.cursor, z.tuple([z.number(), z.guid(), text(64)]));
  const conditions = allOf([
    isOfSubject(query),
    sql`s.status IN ('mismatch', 'failed')`,
    from !== undefined && sql`f.seen_at >= ${new Date(from)}::timestamptz`,
    to !== undefined && sql`f.seen_at <= ${new Date(to)}::timestamptz`,
    search &&
      sql`(array_to_string(f.hosts || f.workers, ' ') ILIKE ${likePattern(search)} OR ${belongsToMatch(search)})`,
    kind && sql`f.kind = ${kind}`,
    task && sql`${task} = ANY(f.tasks)`,
    host && sql`${host} = ANY(f.hosts)`,
    worker && sql`${worker} = ANY(f.workers)`,
    after &&
      sql`((${weight.value})::float8, f.subject_id, f.key) < (${after[0]}::float8, ${after[1]}::uuid, ${after[2]})`,
  ]);
  const rows = await db().$queryRaw<Row[]>`
    SELECT f.subject_id::text AS "subjectId", f.key, (${weight.value})::float8 AS weight, f.body, f.repaired_by AS "repairedBy",
      s.cluster, s.app_id AS "appId", s.shuffle_id AS "shuffleId", s.state, ${APP_NAME} AS "appName"
    FROM shuffle_faults f JOIN shuffles s USING (subject_id)
    WHERE ${conditions} ORDER BY ${weight.order} DESC, f.subject_id DESC, f.key DESC LIMIT ${limit + 1}`;
  const { items, next } = toPage(rows, limit, (row) => [row.weight, row.subjectId, row.key]);
  return { items: items.map(viewOf), next };
}

function viewOf(row: Row): FailureView {
  const { cluster, appId, shuffleId, appName, repairedBy } = row;
  const isMap = isMapShuffle(parseState(row).derived);
  return failureView(parseFault(row), { cluster, appId, shuffleId, appName, repairedBy, isMap });
}
