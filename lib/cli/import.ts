import { open } from "node:fs/promises";
import type { Readable } from "node:stream";
import { Command } from "commander";
import { grouped } from "@/lib/shared/counts";
import { UserError } from "@/lib/user-error";

export const importCommand = new Command("import")
  .description("load an export into an empty database")
  .argument("<file>", "the export, or - for standard input")
  .action(async (file: string) => {
    const [{ reachDatabase }, { importAll }] = await Promise.all([
      import("@/lib/db/open"),
      import("@/lib/backup/import"),
    ]);
    const input = file === "-" ? process.stdin : await openFile(file);
    const database = await reachDatabase();
    try {
      const rows = await importAll(database.pool, input);
      console.error(`Imported ${grouped(rows)} rows into ${database.description}.`);
    } finally {
      await database.close();
    }
  });

async function openFile(file: string): Promise<Readable> {
  const handle = await open(file).catch((error: Error) => {
    throw new UserError(`Cannot read the export: ${error.message}.`);
  });
  return handle.createReadStream();
}
