import { sql, type Sql } from "@/lib/db/sql";
import type { Transaction } from "@/lib/db/transaction";
import { Block } from "../rules/block";
import type { Life } from "../rules/life";
import { concatenate, lookUp, newRows } from "./sql";

// Reads and writes the blocks and partition details of lives.

export type StoredLife = { subjectId: string; life: Life };
type Part = StoredLife & { id: number };

const WITHIN_SHUFFLE = { "life int": ({ life }: Part) => life.state.since, "id int": ({ id }: Part) => id };
const KEY = { "subject_id uuid": ({ subjectId }: Part) => subjectId, ...WITHIN_SHUFFLE };

export async function loadBlocks(tx: Transaction, wanted: Part[]): Promise<void> {
  const rows = await lookUp<Part, { data: Uint8Array }>(
    tx,
    wanted,
    WITHIN_SHUFFLE,
    (questions) => sql`
    SELECT question, b.data FROM ${questions},
      LATERAL (SELECT data FROM shuffle_blocks WHERE subject_id = q.subject_id AND life = q.life AND block = q.id OFFSET 0) b`,
  );
  const stored = new Map(rows.map(({ question, data }) => [question, data]));
  wanted.forEach(({ life, id }, index) => life.blocks.set(id, new Block(stored.get(index))));
}

export async function loadAllBlocks(tx: Transaction, { subjectId, life }: StoredLife): Promise<void> {
  const rows = await tx.$queryRaw<{ block: number; data: Uint8Array }[]>`
    SELECT block, data FROM shuffle_blocks WHERE subject_id = ${subjectId}::uuid AND life = ${life.state.since}::int`;
  for (const { block, data } of rows) if (!life.blocks.has(block)) life.blocks.set(block, new Block(data));
}

export async function loadDetails(tx: Transaction, wanted: Part[]): Promise<void> {
  const rows = await lookUp<Part, { detail: string }>(
    tx,
    wanted,
    WITHIN_SHUFFLE,
    (questions) => sql`
    SELECT question, p.detail FROM ${questions}, LATERAL (
      SELECT detail FROM shuffle_partitions WHERE subject_id = q.subject_id AND life = q.life AND partition_id = q.id OFFSET 0
    ) p`,
  );
  for (const { question, detail } of rows) wanted[question].life.details.set(wanted[question].id, JSON.parse(detail));
}

export function writeLives(lives: StoredLife[]): Sql[] {
  const blocks = lives.flatMap((stored) =>
    [...stored.life.blocks].flatMap(([id, block]) => (block.isChanged ? { ...stored, id, data: block.toBytes() } : [])),
  );
  const details = lives.flatMap((stored) => [...stored.life.changedDetails].map((id) => ({ ...stored, id })));
  return [
    ...(blocks.length > 0 ? [upsertBlocks(blocks)] : []),
    ...(details.length > 0 ? [upsertDetails(details)] : []),
  ];
}

function upsertBlocks(blocks: (Part & { data: Uint8Array })[]): Sql {
  const { bytes, starts } = concatenate(blocks.map(({ data }) => data));
  const rows = newRows(blocks, {
    ...KEY,
    "start int": (_, index) => starts[index],
    "length int": ({ data }) => data.length,
  });
  return sql`
    INSERT INTO shuffle_blocks (subject_id, life, block, data)
    SELECT subject_id, life, id, substring(${bytes}::bytea FROM start FOR length) FROM ${rows}
    ON CONFLICT (subject_id, life, block) DO UPDATE SET data = excluded.data`;
}

function upsertDetails(details: Part[]): Sql {
  const rows = newRows(details, { ...KEY, "detail text": ({ life, id }) => JSON.stringify(life.details.get(id)) });
  return sql`
    INSERT INTO shuffle_partitions (subject_id, life, partition_id, detail) SELECT * FROM ${rows}
    ON CONFLICT (subject_id, life, partition_id) DO UPDATE SET detail = excluded.detail`;
}
