import { createReadStream } from "node:fs";
import { Command } from "commander";

export const importCommand = new Command("import")
  .description("load an export into an empty database")
  .argument("<file>", "the export, or - for standard input")
  .action(async (file: string) => {
    const [{ reachDatabase }, { importAll }] = await Promise.all([
      import("@/lib/db/open"),
      import("@/lib/backup/import"),
    ]);
    const database = await reachDatabase();
    try {
      const rows = await importAll(database.pool, file === "-" ? process.stdin : createReadStream(file));
      console.error(`Imported ${rows.toLocaleString("en")} rows into ${database.description}.`);
    } finally {
      await database.close();
    }
  });
