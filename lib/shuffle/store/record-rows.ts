import { sql, type Sql } from "@/lib/db/sql";
import type { Transaction } from "@/lib/db/transaction";
import type { ReaderReport, Report } from "../records";
import { slotOf, startOf } from "../rules/admit";
import { bytesOfWords, wordsOfBytes } from "../rules/cells";
import { totalRead } from "../rules/reduce";
import type { Entry } from "../rules/shuffle";
import { fromText, type TotalText, toText } from "../rules/total";
import type { Judgement, Result } from "../rules/verdicts";
import { concatenate, newRows, table } from "./sql";

// How a record is laid out in shuffle_records, in both directions.

/** These numbers are stored. */
export const KINDS: Record<Report["type"], number> = {
  "shuffle.registered": 0,
  "shuffle.mapper": 1,
  "shuffle.reader": 2,
  "shuffle.expired": 3,
  "shuffle.logged": 4,
  "shuffle.progress": 5,
};
export const MAPPER = sql`${KINDS["shuffle.mapper"]}::smallint`;
export const READER = sql`${KINDS["shuffle.reader"]}::smallint`;
export const LOGGED = sql`${KINDS["shuffle.logged"]}::smallint`;

/** The most rows, and bytes of cells, that one read of whole records takes. */
export const PAGE_ROWS = 2000;
export const PAGE_BYTES = 16_000_000;

export type RecordRow = {
  position: number;
  time: number;
  slot: number;
  start: number;
  end: number;
  crc32: number | null;
  bytes: string | null;
  body: string;
  result: Result | null;
  kept: number | null;
  compared: string | null;
  stride: number | null;
  cells?: Uint8Array | null;
};

/** All but the cells, of a table called `r`. */
export const RECORD_COLUMNS = sql`r.position, r.time_ms::float8 AS time, r.slot, r.start_index AS start, r.end_index AS "end",
  r.crc32, r.bytes::text, r.body, r.result, r.kept, r.compared, r.stride`;

function isPlainMatch(result: Result | null): boolean {
  return result === "whole_match" || result === "map_match";
}

// A read's own numbers have columns, since reads are by far the most rows. Its body holds only the rest.
type ReadInColumns = "type" | "partitionId" | "startMapIndex" | "endMapIndex" | "crc32" | "bytesWritten";

function bodyOf(report: Report): string {
  if (report.type !== "shuffle.reader") return JSON.stringify(report);
  const { upstream, task, host, worker } = report;
  const rest: Record<Exclude<keyof ReaderReport, ReadInColumns>, unknown> = { upstream, task, host, worker };
  return (upstream ?? task ?? host ?? worker) ? JSON.stringify(rest) : "{}";
}

function reportOfRow({ slot, start, end, crc32, bytes, body }: RecordRow): Report {
  if (crc32 === null || bytes === null) return JSON.parse(body);
  const read = { partitionId: slot, startMapIndex: start, endMapIndex: end, crc32, bytesWritten: bytes };
  return Object.assign(read, { type: "shuffle.reader" }, JSON.parse(body));
}

export function entryOfRow<R extends Report = Report>(row: RecordRow): Entry<R> {
  const report = reportOfRow(row) as R;
  const entry: Entry<R> = { position: row.position, time: row.time, report, isStored: true };
  if (row.stride !== null) entry.cells = row.cells ? { words: wordsOfBytes(row.cells), stride: row.stride } : null;
  if (row.result !== null)
    entry.judgement = { result: row.result, kept: row.kept ?? undefined, ...totalsOf(row, report) };
  return entry;
}

function totalsOf({ compared, result }: RecordRow, report: Report): Pick<Judgement, "written" | "read"> {
  if (report.type === "shuffle.reader" && isPlainMatch(result))
    return { written: totalRead(report), read: totalRead(report) };
  if (compared === null) return {};
  const [written, read]: TotalText[] = JSON.parse(compared);
  return { written: fromText(written), read: fromText(read) };
}

export type Placed = { subjectId: string; entry: Entry };

const DERIVED_COLUMNS = {
  "subject_id uuid": ({ subjectId }: Placed) => subjectId,
  "position int": ({ entry }: Placed) => entry.position,
  "result text": ({ entry }: Placed) => entry.judgement!.result,
  "kept int": ({ entry }: Placed) => entry.judgement!.kept,
  "compared text": ({ entry }: Placed) => {
    const { result, written, read } = entry.judgement!;
    return written && read && !isPlainMatch(result) ? JSON.stringify([toText(written), toText(read)]) : null;
  },
};

function endOf(report: Report): number {
  if (report.type === "shuffle.mapper") return report.partitionId;
  return "endMapIndex" in report ? report.endMapIndex : 0;
}

export function insertRecords(records: Placed[]): Sql {
  const { bytes, starts } = concatenate(
    records.map(({ entry: { cells } }) => (cells ? bytesOfWords(cells.words) : undefined)),
  );
  const rows = newRows(records, {
    ...DERIVED_COLUMNS,
    "time_ms bigint": ({ entry }) => entry.time,
    "kind smallint": ({ entry }) => KINDS[entry.report.type],
    "slot int": ({ entry }) => slotOf(entry.report),
    "start_index int": ({ entry }) => startOf(entry.report),
    "end_index int": ({ entry }) => endOf(entry.report),
    "crc32 int": ({ entry: { report } }) => (report.type === "shuffle.reader" ? report.crc32 : null),
    "bytes bigint": ({ entry: { report } }) => (report.type === "shuffle.reader" ? report.bytesWritten : null),
    "body text": ({ entry }) => bodyOf(entry.report),
    "stride smallint": ({ entry }) => entry.cells?.stride,
    "cells_at int": ({ entry }, index) => entry.cells && starts[index],
    "cells_length int": ({ entry }) => entry.cells?.words.byteLength,
  });
  return sql`
    INSERT INTO shuffle_records
      (subject_id, position, result, kept, compared, time_ms, kind, slot, start_index, end_index, crc32, bytes, body, stride, cells)
    SELECT subject_id, position, result, kept, compared, time_ms, kind, slot, start_index, end_index, crc32, bytes, body, stride,
      substring(${bytes}::bytea FROM cells_at FOR cells_length)
    FROM ${rows}`;
}

export function updateJudgements(records: Placed[]): Sql {
  return sql`
    UPDATE shuffle_records r SET result = n.result, kept = n.kept, compared = n.compared
    FROM ${table("n", records, DERIVED_COLUMNS)}
    WHERE r.subject_id = n.subject_id AND r.position = n.position`;
}

/** All of a shuffle's records with their cells, by position, a page at a time. */
export async function* allEntries(client: Transaction, subjectId: string, first: number): AsyncGenerator<Entry[]> {
  for (let from = first; ;) {
    const rows = await client.$queryRaw<RecordRow[]>`
      SELECT ${RECORD_COLUMNS}, r.cells FROM (
        SELECT *, sum(coalesce(octet_length(cells), 0)) OVER (ORDER BY position) - coalesce(octet_length(cells), 0) AS before
        FROM (SELECT * FROM shuffle_records WHERE subject_id = ${subjectId}::uuid AND position >= ${from}::bigint
          ORDER BY position LIMIT ${PAGE_ROWS}) page
      ) r WHERE before < ${PAGE_BYTES} ORDER BY position`;
    if (rows.length === 0) return;
    yield rows.map((row) => entryOfRow(row));
    from = rows[rows.length - 1].position + 1;
  }
}
