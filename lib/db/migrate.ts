import { hash, randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ClientBase } from "pg";
import { packageRoot } from "@/lib/package-root";
import { UserError } from "@/lib/user-error";

const FOLDER = join(packageRoot, "prisma/migrations");

/** Prisma's own history table, so that its tools see these migrations as applied. */
const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    migration_name varchar(255) NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz,
    rolled_back_at timestamptz,
    logs text,
    applied_steps_count int NOT NULL DEFAULT 0
  )`;

export const knownMigrations = (): string[] =>
  readdirSync(FOLDER)
    .filter((name) => /^\d/.test(name))
    .sort();

export async function appliedMigrations(client: ClientBase): Promise<string[]> {
  const { rows } = await client.query("SELECT migration_name FROM _prisma_migrations ORDER BY 1");
  return rows.map((row) => row.migration_name);
}

export function refuseUnknownMigrations(names: string[], holder: string): void {
  const known = knownMigrations();
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) {
    throw new UserError(`${holder} was written by a newer shufflewatch (migration ${unknown}). Upgrade this one.`);
  }
}

/** Applies those of `wanted` that are pending. The caller holds a transaction. */
export async function migrate(client: ClientBase, wanted: string[] = knownMigrations()): Promise<void> {
  // Replicas that start together take turns. There is no row to lock yet.
  await client.query("SELECT pg_advisory_xact_lock(hashtext('shufflewatch migrations'))");
  await client.query(CREATE_HISTORY);
  const applied = await appliedMigrations(client);
  refuseUnknownMigrations(applied, "This database");
  for (const name of wanted.filter((name) => !applied.includes(name))) {
    const sql = readFileSync(join(FOLDER, name, "migration.sql"), "utf8");
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), hash("sha256", sql), name],
    );
  }
}
