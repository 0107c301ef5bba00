import { db } from "@/lib/db/client";
import { jsonRows } from "@/lib/db/json-rows";
import { sql } from "@/lib/db/sql";
import type { Transaction } from "@/lib/db/transaction";
import { runWork, type Work } from "@/lib/work";
import { VERDICTS } from "../rules/verdict";
import { deriveFrom } from "./derive";
import { NEWEST } from "./history";
import { recheckProbes } from "./probes";
import { judgeQueries, parseReports, QUERY_ROW, type QueryRow, updateQueries } from "./queries";
import { readRoutes } from "./routes";
import { eachStretch } from "./stretches";
import { lockTables, type TableRow, withDefaults } from "./tables";

/** One step takes about this many rows of each table and verdict, so that it never holds up ingest for long. */
const ROWS_AT_ONCE = 2000;

interface Marked extends TableRow {
  from: number | null;
  allFrom: number;
  until: number;
}

/** Locks a marked table and the logical tables that route to it. */
async function lockWithDependents(tx: Transaction, tableId: string): Promise<Marked[]> {
  const rows = await tx.$queryRaw<Marked[]>`
    SELECT subject_id AS id, cluster, name, thresholds, recheck_from_ms::float8 AS "from",
      recheck_all_from_ms::float8 AS "allFrom", recheck_until_ms::float8 AS until
    FROM routing_tables WHERE subject_id = ${tableId}::uuid OR ${tableId}::uuid = ANY(members)
    ORDER BY subject_id FOR UPDATE`;
  return rows.map((row) => ({ ...row, ...withDefaults(row) }));
}

/** Where this step ends: just after the last row that fits, or at the end of the span. */
async function stepEnd(tx: Transaction, tableIds: string[], from: number, until: number): Promise<number> {
  const queryEnds = await eachStretch(
    tx,
    tableIds,
    VERDICTS,
    (isInStretch) => sql`
    SELECT time_ms FROM routing_queries WHERE ${isInStretch} AND time_ms >= ${from} AND time_ms < ${until}
    ORDER BY time_ms OFFSET ${ROWS_AT_ONCE} LIMIT 1`,
  );
  const [{ end }] = await tx.$queryRaw<[{ end: number | null }]>`
    SELECT min(time_ms)::float8 + 1 AS "end" FROM (
      SELECT time_ms FROM ${queryEnds} q
      UNION ALL
      SELECT p.time_ms FROM routing_routes r CROSS JOIN LATERAL (
        SELECT time_ms FROM routing_probes
        WHERE subject_id = r.subject_id AND broker = r.broker AND route = r.route AND time_ms >= ${from} AND time_ms < ${until}
        ORDER BY time_ms OFFSET ${ROWS_AT_ONCE / 20} LIMIT 1
      ) p WHERE r.subject_id = ANY(${tableIds}::uuid[])
    ) ends`;
  return end ?? until;
}

function stateOf({ tableId, verdict, isClose, outcome }: QueryRow): string {
  return jsonRows([{ tableId, verdict, isClose, outcome }]);
}

/** Judges again one step of what late snapshots of a table bear on. Returns whether more of it remains. */
async function recheckTable(work: Work, tableId: string): Promise<boolean> {
  const locked = await lockWithDependents(work.tx, tableId);
  const marked = locked.find(({ id }) => id === tableId);
  if (!marked || marked.from === null) return false;
  const { from, allFrom, until } = marked;
  const tableIds = locked.map(({ id }) => id);
  const end = await stepEnd(work.tx, tableIds, from, until);

  const stored = await work.tx.$queryRaw<QueryRow[]>`
    SELECT ${QUERY_ROW} FROM routing_queries
    WHERE table_id = ANY(${tableIds}::uuid[]) AND verdict = ANY(${VERDICTS}::text[]) AND time_ms >= ${from} AND time_ms < ${end}
      AND (is_close OR time_ms >= ${allFrom})
    ORDER BY time_ms, length(request_id), request_id`;
  const read = parseReports(stored.map(({ report }) => report));
  const judged = await judgeQueries(work.tx, read);
  const isChanged = judged.map(({ row }, index) => stateOf(row) !== stateOf(stored[index]));
  const [added, removed] = [
    judged.filter((_, index) => isChanged[index]),
    stored.filter((_, index) => isChanged[index]),
  ];

  // A corrected rule can read another table's name from the same SQL.
  const moved = read.filter((_, index) => !tableIds.includes(judged[index].row.tableId));
  const tables = new Map<string, TableRow>([
    ...locked.map((table) => [table.id, table] as const),
    ...(moved.length > 0 ? await lockTables(work, moved) : []),
  ]);
  await updateQueries(
    work.tx,
    added.map(({ row }) => row),
  );
  const probes = await recheckProbes(work.tx, tableIds, Math.max(from, allFrom), end);
  const routes = await readRoutes(work.tx, [...tables.keys()]);
  await deriveFrom(work, tables, routes, { queries: added, probes, replaced: removed });

  const isDone = end >= until;
  const finished = { recheckFromMs: null, recheckAllFromMs: null, recheckUntilMs: null };
  await work.tx.routingTable.updateMany({
    where: { subjectId: tableId },
    data: isDone ? finished : { recheckFromMs: end },
  });
  return !isDone;
}

/** Takes the marked tables in turn, a step each, until none is left or the time is up. */
export async function recheckMarked(deadline: number): Promise<void> {
  const marked = await db().routingTable.findMany({
    where: { recheckFromMs: { not: null } },
    select: { subjectId: true },
  });
  let pending = marked.map(({ subjectId }) => subjectId);
  while (pending.length > 0 && Date.now() < deadline) {
    const unfinished: string[] = [];
    for (const id of pending) if (await runWork((work) => recheckTable(work, id))) unfinished.push(id);
    pending = unfinished;
  }
}

export async function rejudge(): Promise<number> {
  const everything = { recheckFromMs: 0, recheckAllFromMs: 0, recheckUntilMs: NEWEST };
  const { count } = await db().routingTable.updateMany({ data: everything });
  await recheckMarked(Infinity);
  return count;
}
