import { z } from "zod";
import { db } from "@/lib/db/client";
import { sql, type Sql } from "@/lib/db/sql";
import { type Page, type Paging, readCursor, toPage } from "@/lib/http/list-query";
import type { MapperReport, ReaderReport, Report } from "../../records";
import { faultKey, spanOf } from "../../rules/fault";
import type { Entry, ShuffleKey } from "../../rules/shuffle";
import { mapperView, type MapperView, readView, type ReadView, recordView, type RecordView } from "../../views/records";
import { parseFault } from "../fault-rows";
import { entryOfRow, LOGGED, MAPPER, READER, RECORD_COLUMNS, type RecordRow } from "../record-rows";
import { findShuffle, type StoredShuffle } from "./shuffles";

type Onwards = (after: number | undefined) => Sql;

const inOrder =
  (first = 0): Onwards =>
  (after = first - 1) =>
    sql`position > ${after}::int ORDER BY position`;

/** Log lines take descending positions as they arrive. */
const asLogged: Onwards = (after = 0) => sql`position < ${after}::int ORDER BY position DESC`;

/** The sums keep Postgres from walking the whole shuffle in order to find one partition's few reads. */
const fewInOrder: Onwards = (after = -1) => sql`position + 0 > ${after}::int ORDER BY position + 0`;

/** The sum keeps Postgres from fetching and sorting all records of a kind for one page of them. */
const isOfKind = (kind: Sql): Sql => sql`kind + 0 = ${kind}`;

async function pageOf<R extends Report>(
  { subjectId }: StoredShuffle,
  condition: Sql,
  { limit, cursor }: Paging,
  order: Onwards,
): Promise<Page<Entry<R>>> {
  const onwards = order(readCursor(cursor, z.int32()));
  // A limit that Postgres cannot see makes it choose the plan that starts soonest, however few rows it expects.
  const rows = await db().$queryRaw<RecordRow[]>`
    SELECT ${RECORD_COLUMNS} FROM shuffle_records r
    WHERE subject_id = ${subjectId}::uuid AND ${condition} AND ${onwards} LIMIT (SELECT ${limit + 1}::int)`;
  return toPage(
    rows.map((row) => entryOfRow<R>(row)),
    limit,
    ({ position }) => position,
  );
}

export async function listMappers(key: ShuffleKey, paging: Paging): Promise<Page<MapperView>> {
  const shuffle = await findShuffle(key);
  const { items, next } = await pageOf<MapperReport>(shuffle, isOfKind(MAPPER), paging, inOrder());
  return { items: items.map((entry) => mapperView(entry, shuffle)), next };
}

export async function listReads(key: ShuffleKey, query: Paging & { partitionId?: number }): Promise<Page<ReadView>> {
  const shuffle = await findShuffle(key);
  const { firstRead } = shuffle.arrivals;
  if (firstRead === undefined) return { items: [], next: null };
  const [condition, order] =
    query.partitionId === undefined
      ? [isOfKind(READER), inOrder(firstRead)]
      : [sql`kind = ${READER} AND slot = ${query.partitionId}::int`, fewInOrder];
  const { items, next } = await pageOf<ReaderReport>(shuffle, condition, query, order);
  const keys = items.map(({ report }) => faultKey({ ...report, ...spanOf(report.startMapIndex, report.endMapIndex) }));
  const where = { subjectId: shuffle.subjectId, key: { in: keys } };
  const rows = shuffle.derived.faults.damaged > 0 ? await db().shuffleFault.findMany({ where }) : [];
  const faults = new Map(rows.map((row) => [row.key, parseFault(row)]));
  return { items: items.map((entry, index) => readView(entry, shuffle, faults.get(keys[index]))), next };
}

export async function listRecords(
  key: ShuffleKey,
  query: Paging & { source: "reports" | "logs" },
): Promise<Page<RecordView>> {
  const shuffle = await findShuffle(key);
  const isLog = query.source === "logs";
  const { items, next } = await pageOf(
    shuffle,
    isLog ? sql`kind = ${LOGGED}` : sql`true`,
    query,
    isLog ? asLogged : inOrder(),
  );
  return { items: items.map((entry) => recordView(entry, shuffle)), next };
}
