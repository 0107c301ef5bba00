import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Pool, PoolClient } from "pg";
import lockfile from "proper-lockfile";
import type { Job } from "@/lib/area";
import { log } from "@/lib/log";
import { settings } from "@/lib/settings";
import { UserError } from "@/lib/user-error";
import { connect, createPool, disconnect } from "./client";
import { embeddedDatabase } from "./embedded";
import { embeddedUpkeep } from "./embedded-upkeep";
import { migrate } from "./migrate";

export interface Database {
  /** For people. It holds no password. */
  description: string;
  pool: Pool;
  jobs: Job[];
  close(): Promise<void>;
}

/** PGlite would let a second process into the same files. A killed owner's lock goes stale within the retries. */
async function lockFolder(folder: string): Promise<() => Promise<void>> {
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return await lockfile.lock(folder, {
      stale: 5000,
      update: 1000,
      retries: { retries: 26, factor: 1, minTimeout: 250 },
      onCompromised: (error) => log.error({ cause: error.message }, "lost the lock on the data folder"),
    });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const fault =
      code === "ELOCKED" ? "is in use by another shufflewatch. Stop that one" : `failed: ${message}. Fix that`;
    throw new UserError(`The data folder ${settings().dataDir} ${fault}, or set SHUFFLEWATCH_DATA_DIR to another.`);
  }
}

export const embeddedFolder = (): string => join(settings().dataDir, "database");

async function reachEmbedded(): Promise<Database> {
  const folder = embeddedFolder();
  const unlock = await lockFolder(folder);
  const embedded = embeddedDatabase(folder);
  const pool = createPool(embedded.poolConfig);
  return {
    description: `the embedded database in ${settings().dataDir}`,
    pool,
    jobs: [embeddedUpkeep],
    async close(): Promise<void> {
      await pool.end();
      await embedded.close();
      await unlock();
    },
  };
}

async function reachServer(connectionString: string): Promise<Database> {
  const pool = createPool({ connectionString, max: 10, connectionTimeoutMillis: 15_000, keepAlive: true });
  try {
    await pool.query("SELECT 1");
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new UserError(
      `Cannot reach the database at DATABASE_URL (${message || code}). Start it or correct the address, or unset it to use the embedded one.`,
    );
  }
  return { description: "the Postgres server at DATABASE_URL", pool, jobs: [], close: () => pool.end() };
}

/** Reaches the configured database and leaves its schema as it is. */
export function reachDatabase(): Promise<Database> {
  const { databaseUrl } = settings();
  return databaseUrl ? reachServer(databaseUrl) : reachEmbedded();
}

/** A transaction below Prisma, for work that cannot assume the current schema. */
export async function inRawTransaction<Result>(
  pool: Pool,
  task: (client: PoolClient) => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect();
  try {
    await client.query("BEGIN");
    const result = await task(client);
    await client.query("COMMIT");
    client.release();
    return result;
  } catch (error) {
    client.release(true);
    throw error;
  }
}

/** Reaches the configured database, migrates it, and puts it behind `db()`. */
export async function openDatabase(reach = reachDatabase): Promise<Database> {
  const database = await reach();
  try {
    await inRawTransaction(database.pool, migrate);
  } catch (error) {
    await database.close();
    throw error;
  }
  connect(database.pool);
  return { ...database, close: () => disconnect().then(database.close) };
}
