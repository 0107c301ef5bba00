import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { ClientBase, Pool } from "pg";
import { appliedMigrations } from "@/lib/db/migrate";
import { inRawTransaction } from "@/lib/db/open";
import { FORMAT, GROUP_SIZE } from "./format";
import { tablesInOrder } from "./tables";

const MOST_ROWS = 500;

/** Rows run from bytes to megabytes, so each fetch is sized by the longest row of the one before. */
async function* groupsOf(client: ClientBase, table: string): AsyncGenerator<string[]> {
  await client.query(`DECLARE export NO SCROLL CURSOR FOR SELECT whole_row::text AS text FROM ${table} whole_row`);
  for (let count = 1; ;) {
    const rows = (await client.query<{ text: string }>(`FETCH ${count} FROM export`)).rows.map(({ text }) => text);
    if (rows.length === 0) break;
    yield rows;
    count = Math.min(MOST_ROWS, count * 2, Math.ceil(GROUP_SIZE / Math.max(...rows.map(({ length }) => length))));
  }
  await client.query("CLOSE export");
}

/** Streams the whole database as it stood at one moment, and says how many rows that was. */
export function exportAll(pool: Pool, output: Writable): Promise<number> {
  return inRawTransaction(pool, async (client) => {
    await client.query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL DateStyle = ISO");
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
