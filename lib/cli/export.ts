import { open, rm } from "node:fs/promises";
import type { Writable } from "node:stream";
import { Command } from "commander";
import { UserError } from "@/lib/user-error";

export const exportCommand = new Command("export")
  .description("write everything that is stored to a new file")
  .argument("<file>", "the file to create, or - for standard output")
  .action(async (file: string) => {
    const [{ openDatabase }, { exportAll }] = await Promise.all([
      import("@/lib/db/open"),
      import("@/lib/backup/export"),
    ]);
    const database = await openDatabase();
    try {
      const write = (output: Writable): Promise<number> => exportAll(database.pool, output);
      const rows = await (file === "-" ? write(process.stdout) : writeNewFile(file, write));
      console.error(`Exported ${rows.toLocaleString("en")} rows from ${database.description}.`);
    } finally {
      await database.close();
    }
  });

/** Never replaces an earlier backup, nor leaves half a new one. Only its owner may read it: it holds channel secrets. */
async function writeNewFile(file: string, write: (output: Writable) => Promise<number>): Promise<number> {
  const handle = await open(file, "wx", 0o600).catch((error: Error) => {
    throw new UserError(`Cannot create the export: ${error.message}.`);
  });
  try {
    return await write(handle.createWriteStream({ flush: true }));
  } catch (error) {
    await rm(file);
    throw error;
  }
}
