import { Command } from "commander";
import { grouped } from "@/lib/shared/counts";

export const rejudgeCommand = new Command("rejudge")
  .description("derive every verdict again from the stored evidence")
  .action(async () => {
    const [{ openDatabase }, { reachUsedDatabase }, { areas }] = await Promise.all([
      import("@/lib/db/open"),
      import("@/lib/db/used"),
      import("@/lib/areas"),
    ]);
    const database = await openDatabase(reachUsedDatabase);
    try {
      for (const area of areas) {
        if (area.rejudge) console.log(`${area.name}: judged ${grouped(await area.rejudge())} again`);
      }
    } finally {
      await database.close();
    }
  });
