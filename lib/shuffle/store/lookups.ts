import { sql } from "@/lib/db/sql";
import type { Transaction } from "@/lib/db/transaction";
import { groupBy } from "@/lib/shared/group-by";
import type { MapperReport } from "../records";
import { slotOf, startOf, UNPLACED } from "../rules/admit";
import type { Slice } from "../rules/archive";
import { WORD_BYTES } from "../rules/cells";
import type { Interval } from "../rules/intervals";
import type { Entry } from "../rules/shuffle";
import {
  entryOfRow,
  KINDS,
  MAPPER,
  PAGE_BYTES,
  PAGE_ROWS,
  type Placed,
  READER,
  RECORD_COLUMNS,
  type RecordRow,
} from "./record-rows";
import { lookUp } from "./sql";

// Each of these answers a list of questions in one statement. OFFSET 0 keeps a lateral query from being flattened, so
// that it stays one index lookup for each question, whatever the planner believes about the table's size.

type Answer = RecordRow & { question: number };

function byQuestion<E extends Entry>(questions: unknown[], rows: Answer[]): E[][] {
  const answers = groupBy(rows, (row) => row.question);
  return questions.map((_, index) => answers.get(index)?.map((row) => entryOfRow(row) as E) ?? []);
}

export async function findTwins(tx: Transaction, records: Placed[]): Promise<Entry[][]> {
  // Cells of another size cannot be equal, and one word stands in for them so that a small record loads nothing large.
  const rows = await lookUp<Placed, RecordRow>(
    tx,
    records,
    {
      "position int": ({ entry }) => (entry.position === UNPLACED ? null : entry.position),
      "kind smallint": ({ entry }) => KINDS[entry.report.type],
      "slot int": ({ entry }) => slotOf(entry.report),
      "start_index int": ({ entry }) => startOf(entry.report),
      "size int": ({ entry }) => entry.cells?.words.byteLength,
    },
    (questions) => sql`
    SELECT q.question, ${RECORD_COLUMNS},
      CASE WHEN octet_length(r.cells) <> q.size THEN '\\x00000000'::bytea WHEN q.size IS NOT NULL THEN r.cells END AS cells
    FROM ${questions}, LATERAL (
      SELECT * FROM shuffle_records WHERE subject_id = q.subject_id AND position = q.position
      UNION ALL
      SELECT * FROM shuffle_records WHERE q.position IS NULL
        AND subject_id = q.subject_id AND kind = q.kind AND slot = q.slot AND start_index = q.start_index
      OFFSET 0
    ) r`,
  );
  return byQuestion(records, rows);
}

export type SliceQuestion = {
  subjectId: string;
  since: number;
  until: number | null;
  mapIds: Interval;
  first: number;
  count: number;
};

export async function findSlices(client: Transaction, requests: SliceQuestion[]): Promise<Slice[][]> {
  const rows = await lookUp<SliceQuestion, RecordRow>(
    client,
    requests,
    {
      "since int": ({ since }) => since,
      "until int": ({ until }) => until,
      "from_id bigint": ({ mapIds }) => mapIds[0],
      "to_id bigint": ({ mapIds }) => mapIds[1],
      "first_byte bigint": ({ first }) => first * WORD_BYTES,
      "byte_count bigint": ({ count }) => count * WORD_BYTES,
    },
    (questions) => sql`
    SELECT q.question, ${RECORD_COLUMNS},
      substring(r.cells FROM least(q.first_byte * r.stride + 1, 1e9::int)::int FOR (q.byte_count * r.stride)::int) AS cells
    FROM ${questions}, LATERAL (
      SELECT * FROM shuffle_records
      WHERE subject_id = q.subject_id AND kind = ${MAPPER} AND slot >= q.from_id AND slot < q.to_id OFFSET 0
    ) r
    WHERE r.result <> 'waiting' AND r.position >= q.since AND (r.position < q.until OR q.until IS NULL)
    ORDER BY q.question, r.slot, r.position`,
  );
  return byQuestion<Entry<MapperReport>>(requests, rows);
}

export type PartQuestion = {
  subjectId: string;
  since: number;
  partitionId: number;
  start: number;
  end: number;
  isChunk: boolean;
};

/** For a chunk, the stored one with its index. For a range, the last stored range that starts before it ends. */
export async function findNearestParts(tx: Transaction, parts: PartQuestion[]): Promise<Entry[][]> {
  const rows = await lookUp<PartQuestion, RecordRow>(
    tx,
    parts,
    {
      "since int": ({ since }) => since,
      "slot int": ({ partitionId }) => partitionId,
      "lowest bigint": ({ isChunk, start }) => (isChunk ? start : -(2 ** 31)),
      "highest bigint": ({ isChunk, start, end }) => (isChunk ? start : end - 1),
      "chunk int": ({ isChunk, end }) => (isChunk ? end : null),
    },
    (questions) => sql`
    SELECT q.question, ${RECORD_COLUMNS} FROM ${questions}, LATERAL (
      SELECT * FROM shuffle_records
      WHERE subject_id = q.subject_id AND kind = ${READER} AND slot = q.slot AND start_index BETWEEN q.lowest AND q.highest
        AND coalesce(end_index = q.chunk, start_index < end_index) AND kept IS NOT NULL AND position + 0 >= q.since
      ORDER BY start_index DESC LIMIT 1
    ) r`,
  );
  return byQuestion(parts, rows);
}

export type WaitingQuestion = { subjectId: string; from: number; isSequenced: boolean; partitionIds: number[] | null };

export async function findWaiting(tx: Transaction, requests: WaitingQuestion[]): Promise<Entry[][]> {
  const rows = await lookUp<WaitingQuestion, RecordRow>(
    tx,
    requests,
    {
      "first bigint": ({ from }) => from,
      "is_sequenced boolean": ({ isSequenced }) => isSequenced,
      "slots text": ({ partitionIds }) => partitionIds && `{${partitionIds.join()}}`,
    },
    (questions) => sql`
    SELECT r.question, ${RECORD_COLUMNS}, r.cells FROM (
      SELECT r.*, q.question, row_number() OVER earlier AS rows_so_far, sum(r.size) OVER earlier - r.size AS bytes_before
      FROM ${questions}, LATERAL (
        SELECT *, coalesce(octet_length(cells), 0) AS size, row_number() OVER (ORDER BY position) AS place FROM (
          (SELECT * FROM shuffle_records
            WHERE q.slots IS NULL AND subject_id = q.subject_id AND position >= q.first AND result = 'waiting'
              AND (NOT q.is_sequenced OR EXISTS (SELECT FROM shuffle_records WHERE subject_id = q.subject_id AND position = q.first))
            ORDER BY position LIMIT ${PAGE_ROWS})
          UNION ALL
          (SELECT * FROM shuffle_records
            WHERE subject_id = q.subject_id AND kind = ${READER} AND slot = ANY(q.slots::int[])
              AND position + 0 >= q.first AND result = 'waiting'
            ORDER BY position + 0 LIMIT ${PAGE_ROWS})
        ) candidates
      ) r
      WHERE NOT q.is_sequenced OR r.position = q.first + r.place - 1
      WINDOW earlier AS (ORDER BY q.question, r.position)
    ) r WHERE rows_so_far <= ${PAGE_ROWS} AND bytes_before < ${PAGE_BYTES} ORDER BY r.question, r.position`,
  );
  return byQuestion(requests, rows);
}
