import { randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { embeddedDatabase } from "@/lib/db/embedded";
import { packageRoot } from "@/lib/package-root";

/** An empty embedded database, made once, since copying it is several times quicker than making one. */
async function embeddedTemplate() {
  const cache = join(packageRoot, "node_modules/.cache");
  const template = join(cache, "empty-database");
  if (existsSync(template)) return template;
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(`${template}-`);
  const database = embeddedDatabase(folder);
  const pool = new pg.Pool(database.poolConfig);
  await pool.query("SELECT 1");
  await pool.end();
  await database.close();
  if (existsSync(template)) rmSync(folder, { recursive: true });
  else renameSync(folder, template);
  return template;
}

async function onServer(connectionString: string, sql: string) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** The settings for a new, empty database: on the server at TEST_DATABASE_URL, or else embedded. */
export async function scratchDatabase(server = process.env.TEST_DATABASE_URL) {
  const dataDir = mkdtempSync(join(tmpdir(), "shufflewatch-test-"));
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  if (server) await onServer(server, `CREATE DATABASE ${name}`);
  else cpSync(await embeddedTemplate(), join(dataDir, "database"), { recursive: true });
  return {
    env: {
      SHUFFLEWATCH_DATA_DIR: dataDir,
      DATABASE_URL: server ? Object.assign(new URL(server), { pathname: name }).href : "",
    },
    async remove() {
      if (server) await onServer(server, `DROP DATABASE ${name} WITH (FORCE)`);
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
