import { Command } from "commander";

export const serveCommand = new Command("serve")
  .description("run the server and its dashboard")
  .option("--demo", "fill it with a day of demo reports")
  .action(async ({ demo }: { demo?: boolean }) => {
    const [{ runServer }, { builtPages }] = await Promise.all([
      import("@/lib/server/run"),
      import("@/lib/server/pages"),
    ]);
    await runServer(builtPages, { demo, isBuilt: true });
  });
