import { queryInBulk } from "@/lib/db/bulk";
import { Prisma } from "@/lib/db/client";
import { isDistributed } from "@/lib/db/distributed";
import { type Sql, sql } from "@/lib/db/sql";
import type { Transaction } from "@/lib/db/transaction";
import { groupBy } from "@/lib/shared/group-by";
import { MINUTE_MS } from "@/lib/shared/units";
import { floorTo } from "@/lib/totals/grains";

type Plain = string | number | boolean | null | undefined;

type Columns<Row> = Record<string, (row: Row, index: number) => Plain>;
type Column = { name: string; type: string; values: Plain[] };

function columnsOf<Row>(rows: Row[], columns: Columns<Row>): Column[] {
  return Object.entries(columns).map(([declaration, valueOf]) => {
    const [name, type] = declaration.split(" ");
    return { name, type, values: rows.map(valueOf) };
  });
}

function unnest(alias: string, columns: Column[]): Sql {
  const arrays = columns.map(
    ({ type, values }) => sql`string_to_array(${values.join("\n")}, chr(10), '')::${Prisma.raw(type)}[]`,
  );
  return sql`unnest(${Prisma.join(arrays)}) AS ${Prisma.raw(`${alias}(${columns.map(({ name }) => name).join(", ")})`)}`;
}

/**
 * Rows as a table for a FROM clause, with columns declared as "name type". Each column travels as one string, which
 * costs far less in Prisma than an array. No value may hold a line break, so users' text needs `jsonTable`.
 */
export function table<Row>(alias: string, rows: Row[], columns: Columns<Row>): Sql {
  return unnest(alias, columnsOf(rows, columns));
}

/** Like `table`, for distinct rows to insert. A column that is the same in all of them, as most are, travels once. */
export function newRows<Row>(rows: Row[], columns: Columns<Row>): Sql {
  const all = columnsOf(rows, columns);
  const varying = all.filter(({ values }) => values.some((value) => value !== values[0]));
  const selected = all.map((column) => {
    const { name, type, values } = column;
    if (varying.includes(column)) return Prisma.raw(name);
    return sql`${values[0]?.toString() ?? null}::${Prisma.raw(`${type} AS ${name}`)}`;
  });
  return sql`(SELECT ${Prisma.join(selected)} ${varying.length > 0 ? sql`FROM ${unnest("n", varying)}` : Prisma.empty}) n`;
}

/**
 * Runs a statement on a table `q` of questions, which has their `subject_id` and their place in the list as `question`.
 * Citus takes any SQL only where the subject is a constant, so there each shuffle has a statement of its own.
 */
export async function lookUp<Question extends { subjectId: string }, Answer = unknown>(
  tx: Transaction,
  questions: Question[],
  columns: Record<string, (question: Question) => Plain>,
  statement: (questions: Sql) => Sql,
): Promise<(Answer & { question: number })[]> {
  type Answers = (Answer & { question: number })[];
  if (questions.length === 0) return [];
  const numbered = { ...columns, "question int": (_: Question, index: number) => index };
  if (!(await isDistributed(tx))) {
    const all = table("q", questions, { ...numbered, "subject_id uuid": ({ subjectId }) => subjectId });
    return tx.$queryRaw<Answers>(statement(all));
  }
  const answers: Answers[] = [];
  for (const [id, places] of groupBy([...questions.keys()], (place) => questions[place].subjectId)) {
    const own = table(
      "own",
      places.map((place) => questions[place]),
      numbered,
    );
    const rows = await tx.$queryRaw<Answers>(statement(sql`(SELECT ${id}::uuid AS subject_id, * FROM ${own}) q`));
    answers.push(rows.map((row) => ({ ...row, question: places[row.question] })));
  }
  return answers.flat();
}

/** Binary values as one parameter, with where each starts in it, counted from 1 as substring() does. */
export function concatenate(values: (Uint8Array | undefined)[]): { bytes: Uint8Array; starts: number[] } {
  let next = 1;
  const starts = values.map((value) => (next += value?.length ?? 0) - (value?.length ?? 0));
  return { bytes: Buffer.concat(values.filter((value) => value !== undefined)), starts };
}

/** Runs writes to different rows, and a query that does not depend on them, in one round trip. */
export function together<Row>(tx: Transaction, writes: Sql[], query: Sql = sql`SELECT 1`): Promise<Row[]> {
  const steps = writes.map((write, index) => sql`${Prisma.raw(`write_${index}`)} AS (${write})`);
  return queryInBulk<Row>(tx, steps.length > 0 ? sql`WITH ${Prisma.join(steps)} ${query}` : query);
}

export function wholeMinute(time: number): Date {
  return new Date(floorTo(time, MINUTE_MS));
}
