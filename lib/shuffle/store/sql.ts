import { Prisma } from "@/lib/db/client";
import { isDistributed } from "@/lib/db/distributed";
import { subjectId } from "@/lib/db/subject-id";
import type { Transaction } from "@/lib/db/transaction";
import { groupBy } from "../rules/group";
import type { ShuffleKey } from "../rules/shuffle";

export type Sql = Prisma.Sql;
export const sql = (parts: TemplateStringsArray, ...values: unknown[]): Sql => Prisma.sql(parts, ...values);

export function shuffleIdOf({ cluster, appId, shuffleId }: ShuffleKey): string {
  return subjectId(cluster, "shuffle", appId, shuffleId);
}

export function applicationIdOf({ cluster, appId }: Pick<ShuffleKey, "cluster" | "appId">): string {
  return subjectId(cluster, "shuffle.application", appId);
}

type Plain = string | number | boolean | null | undefined;

/**
 * Rows as a table for a FROM clause, with columns declared as "name type". Each column travels as one string, which
 * costs far less in Prisma than an array. No value may hold a line break, so this suits numbers, ids and JSON.
 */
export function table<Row>(
  alias: string,
  rows: Row[],
  columns: Record<string, (row: Row, index: number) => Plain>,
): Sql {
  const declared = Object.keys(columns).map((column) => column.split(" "));
  const arrays = Object.values(columns).map(
    (valueOf, at) =>
      sql`string_to_array(${rows.map(valueOf).join("\n")}, chr(10), '')::${Prisma.raw(declared[at][1])}[]`,
  );
  return sql`unnest(${Prisma.join(arrays)}) AS ${Prisma.raw(`${alias}(${declared.map(([name]) => name).join(", ")})`)}`;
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

/** Like `table`, for rows that hold users' text. */
export function textTable(alias: string, rows: object[], columns: string): Sql {
  return sql`json_to_recordset(${JSON.stringify(rows)}::json) AS ${Prisma.raw(`${alias}(${columns})`)}`;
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
  return tx.$queryRaw<Row[]>(steps.length > 0 ? sql`WITH ${Prisma.join(steps)} ${query}` : query);
}

export function allOf(conditions: (Sql | false | undefined | "")[]): Sql {
  return Prisma.join([sql`true`, ...conditions.filter((condition) => typeof condition === "object")], " AND ");
}

const MINUTE = 60_000;

export function wholeMinute(time: number): Date {
  return new Date(Math.floor(time / MINUTE) * MINUTE);
}
