import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import type { ClientBase, DatabaseError, Pool } from "pg";
import split from "split2";
import { z } from "zod";
import { appliedMigrations, migrate, refuseUnknownMigrations } from "@/lib/db/migrate";
import { inRawTransaction } from "@/lib/db/open";
import { UserError } from "@/lib/user-error";
import { header, line } from "./format";
import { tablesInOrder } from "./tables";

const notAnExport = (why: string): UserError =>
  new UserError(`The file is not a whole shufflewatch export (${why}). Nothing was imported.`);

/** Postgres's own message would quote the row, which may hold a channel's secret. */
function refuseRow(error: DatabaseError): never {
  throw /^2[23]/.test(error.code ?? "") ? notAnExport("a row is damaged") : error;
}

type Reader = <Value>(schema: z.ZodType<Value>) => Promise<Value>;

function lineReader(input: Readable): Reader {
  const lines = pipeline(input, createGunzip(), split({ readableHighWaterMark: 1 }), () => {})[Symbol.asyncIterator]();
  return async (schema) => {
    const { value } = await lines.next().catch((error: Error) => Promise.reject(notAnExport(error.message)));
    try {
      return schema.parse(value && JSON.parse(value));
    } catch {
      throw notAnExport(value === undefined ? "it ends early" : "a line is not in that format");
    }
  };
}

/** Gives the database the schema that the export was made with. */
async function prepare(client: ClientBase, migrations: string[]): Promise<string[]> {
  refuseUnknownMigrations(migrations, "This export");
  await migrate(client, migrations);
  const advice = "Import into a new database or data folder, before a server first starts on it.";
  if ((await appliedMigrations(client)).length > migrations.length) {
    throw new UserError(`The database has a newer schema than the export. ${advice}`);
  }
  const tables = await tablesInOrder(client);
  for (const table of tables) {
    const { rowCount } = await client.query(`SELECT FROM ${table} LIMIT 1`);
    if (rowCount) throw new UserError(`The database already holds data. ${advice}`);
  }
  return tables;
}

async function advanceSequences(client: ClientBase): Promise<void> {
  const { rows } = await client.query<{ sql: string }>(`
    SELECT format('SELECT setval(%L, max(%I)) FROM %I', sequence, column_name, table_name) AS sql
    FROM information_schema.columns, pg_get_serial_sequence(format('%I.%I', table_schema, table_name), column_name) AS sequence
    WHERE table_schema = current_schema() AND sequence IS NOT NULL`);
  for (const { sql } of rows) await client.query(sql);
}

/** Loads an export of this or any earlier release into an empty database, all or nothing, and migrates it. */
export function importAll(pool: Pool, input: Readable): Promise<number> {
  const read = lineReader(input);
  return inRawTransaction(pool, async (client) => {
    const tables = await prepare(client, (await read(header)).migrations);
    let imported = 0;
    let next = await read(line);
    for (; "table" in next; next = await read(line)) {
      const { table, rows } = next;
      if (!tables.includes(table)) throw notAnExport(`there is no table ${table}`);
      await client.query(`INSERT INTO ${table} SELECT * FROM unnest($1::text[]::${table}[])`, [rows]).catch(refuseRow);
      imported += rows.length;
    }
    if (imported !== next.totalRows) throw notAnExport(`it holds ${imported} of ${next.totalRows} rows`);
    // The checksum of the whole file is at its very end.
    await read(z.undefined());
    await advanceSequences(client);
    await migrate(client);
    return imported;
  });
}
