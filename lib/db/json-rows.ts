import { Prisma } from "./client";
import { sql, type Sql } from "./sql";

const UNSTORABLE_ESCAPE = /\\u(?:0000|d[89a-f])/;

function storable(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed().replaceAll("\0", "\uFFFD") : value;
}

/** What an agent sent can hold NUL or half a surrogate pair, and Postgres takes neither. */
function storableJson(write: (replacer?: typeof storable) => string): string {
  const json = write();
  return UNSTORABLE_ESCAPE.test(json) ? write(storable) : json;
}

export function jsonRows(rows: object[]): string {
  return storableJson((replacer) => JSON.stringify(rows, replacer));
}

export function jsonLines(values: object[]): string {
  return storableJson((replacer) => values.map((value) => JSON.stringify(value, replacer)).join("\n"));
}

/** Rows as a table for a FROM clause, with columns declared as in SQL: "id uuid, name text". */
export function jsonTable(alias: string, rows: object[], columns: string): Sql {
  return sql`json_to_recordset(${jsonRows(rows)}::json) AS ${Prisma.raw(`${alias}(${columns})`)}`;
}
