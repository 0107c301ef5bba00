import { z } from "zod";
import { db } from "@/lib/db/client";
import { type Page, readCursor, toPage } from "@/lib/http/list-query";
import type { MapperReport, ReaderReport, Report } from "../records";
import { faultKey, spanOf } from "../rules/fault";
import type { Entry, ShuffleKey } from "../rules/shuffle";
import { mapperView, type MapperView, readView, type ReadView, recordView, type RecordView } from "../views/records";
import { parseFault } from "./fault-rows";
import type { Paging } from "./filters";
import { findShuffle, type StoredShuffle } from "./read-shuffles";
import { entryOfRow, LOGGED, MAPPER, READER, RECORD_COLUMNS, type RecordRow } from "./record-rows";
import { sql, type Sql } from "./sql";

/** Records in order. Log lines take descending positions as they arrive, so `isLog` turns the order round. */
async function pageOf<R extends Report>(
  { subjectId }: StoredShuffle,
  condition: Sql,
  { limit, cursor }: Paging,
  isLog = false,
): Promise<Page<Entry<R>>> {
  const after = readCursor(cursor, z.int32()) ?? (isLog ? 0 : -1);
  const onwards = isLog
    ? sql`position < ${after}::int ORDER BY position DESC`
    : sql`position > ${after}::int ORDER BY position`;
  const rows = await db().$queryRaw<RecordRow[]>`
    SELECT ${RECORD_COLUMNS} FROM shuffle_records r
    WHERE subject_id = ${subjectId}::uuid AND ${condition} AND ${onwards} LIMIT ${limit + 1}`;
  return toPage(
    rows.map((row) => entryOfRow<R>(row)),
    limit,
    ({ position }) => position,
  );
}

export async function listMappers(key: ShuffleKey, paging: Paging): Promise<Page<MapperView>> {
  const shuffle = await findShuffle(key);
  const { items, next } = await pageOf<MapperReport>(shuffle, sql`kind = ${MAPPER}`, paging);
  return { items: items.map((entry) => mapperView(entry, shuffle)), next };
}

export async function listReads(key: ShuffleKey, query: Paging & { partitionId?: number }): Promise<Page<ReadView>> {
  const shuffle = await findShuffle(key);
  const isOfPartition = query.partitionId === undefined ? sql`true` : sql`slot = ${query.partitionId}::int`;
  const { items, next } = await pageOf<ReaderReport>(shuffle, sql`kind = ${READER} AND ${isOfPartition}`, query);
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
  const { items, next } = await pageOf(shuffle, isLog ? sql`kind = ${LOGGED}` : sql`true`, query, isLog);
  return { items: items.map((entry) => recordView(entry, shuffle)), next };
}
