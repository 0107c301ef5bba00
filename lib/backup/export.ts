import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { ClientBase, Pool } from "pg";
import { appliedMigrations } from "@/lib/db/migrate";
import { inRawTransaction } from "@/lib/db/open";
import { FORMAT } from "./format";
import { tablesInOrder } from "./tables";

const LINES_PER_FETCH = 1000;
const BYTES_PER_LINE = 4096;

/** Rows run from bytes to megabytes. Each is followed by an empty line for every few kilobytes, which bounds a fetch. */
async function* groupsOf(client: ClientBase, table: string): AsyncGenerator<string[]> {
  await client.query(`
    DECLARE export NO SCROLL CURSOR FOR SELECT CASE WHEN export_line = 0 THEN export_text END AS text
    FROM ${table} whole_row, cast(whole_row AS text) AS export_text,
      generate_series(0, octet_length(export_text) / ${BYTES_PER_LINE}) AS export_line`);
  for (;;) {
    const { rows } = await client.query<{ text: string | null }>(`FETCH ${LINES_PER_FETCH} FROM export`);
    if (rows.length === 0) break;
    yield rows.flatMap(({ text }) => text ?? []);
  }
  await client.query("CLOSE export");
}

/** Streams the whole database as it stood at one moment, and says how many rows that was. */
export function exportAll(pool: Pool, output: Writable): Promise<number> {
  return inRawTransaction(pool, async (client) => {
    await client.query(`
      SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY;
      SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3; SET LOCAL statement_timeout = 0`);
    let totalRows = 0;
    async function* lines(): AsyncGenerator<string> {
      yield `${JSON.stringify({ format: FORMAT, migrations: await appliedMigrations(client) })}\n`;
      for (const table of await tablesInOrder(client)) {
        for await (const rows of groupsOf(client, table)) {
          totalRows += rows.length;
          yield `${JSON.stringify({ table, rows })}\n`;
        }
      }
      yield `${JSON.stringify({ totalRows })}\n`;
    }
    await pipeline(lines, createGzip({ level: 1 }), output);
    return totalRows;
  });
}
