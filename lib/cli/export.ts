import { existsSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import type { Writable } from "node:stream";
import { Command } from "commander";
import { grouped } from "@/lib/shared/counts";
import { UserError } from "@/lib/user-error";

export const exportCommand = new Command("export")
  .description("write everything that is stored to a new file")
  .argument("<file>", "the file to create, or - for standard output")
  .action(async (file: string) => {
    const [{ reachUsedDatabase }, { exportAll }] = await Promise.all([
      import("@/lib/db/used"),
      import("@/lib/backup/export"),
    ]);
    // Not migrated: a backup taken before an upgrade must suit the release that wrote the data.
    const database = await reachUsedDatabase();
    try {
      const write = (output: Writable): Promise<number> => exportAll(database.pool, output);
      const rows = await (file === "-" ? write(process.stdout) : writeNewFile(file, write));
      console.error(`Exported ${grouped(rows)} rows from ${database.description}.`);
    } finally {
      await database.close();
    }
  });

/** Never replaces an earlier backup, and has its name only once it is whole. It holds channel secrets, so it is private. */
async function writeNewFile(file: string, write: (output: Writable) => Promise<number>): Promise<number> {
  if (existsSync(file)) throw new UserError(`${file} exists. Name a new file.`);
  const partial = `${file}.${process.pid}.partial`;
  try {
    const rows = await write((await open(partial, "wx", 0o600)).createWriteStream({ flush: true }));
    await rename(partial, file);
    return rows;
  } catch (error) {
    await rm(partial, { force: true });
    const { syscall, message } = error as NodeJS.ErrnoException;
    throw syscall ? new UserError(`Cannot write the export: ${message}.`) : error;
  }
}
