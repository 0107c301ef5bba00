import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createPool } from "@/lib/db/client";
import { embeddedDatabase } from "@/lib/db/embedded";
import { migrate } from "@/lib/db/migrate";
import { inRawTransaction } from "@/lib/db/open";
import { scratchDatabase } from "../support/database";

const { env, remove } = await scratchDatabase("");
const database = embeddedDatabase(join(env.SHUFFLEWATCH_DATA_DIR, "database"));
const pool = createPool(database.poolConfig);
afterAll(() => pool.end().then(database.close).then(remove));

test("a connection that dies takes its open transaction with it", async () => {
  await pool.query("CREATE TABLE notes (text text)");
  const failing = inRawTransaction(pool, async (client) => {
    await client.query("INSERT INTO notes VALUES ('half done')");
    throw new Error("cut off");
  });
  await expect(failing).rejects.toThrow("cut off");
  expect((await pool.query("SELECT * FROM notes")).rows).toEqual([]);
});

test("a large value comes back whole", async () => {
  const bytes = Buffer.alloc(12_000_000, "shuffle");
  expect((await pool.query("SELECT $1::bytea AS bytes", [bytes])).rows[0].bytes.equals(bytes)).toBe(true);
});

test("a database from a newer release is refused", async () => {
  await inRawTransaction(pool, migrate);
  await pool.query("INSERT INTO _prisma_migrations (id, checksum, migration_name) VALUES ('x', 'x', '9999_future')");
  await expect(inRawTransaction(pool, migrate)).rejects.toThrow(/newer shufflewatch/);
});
