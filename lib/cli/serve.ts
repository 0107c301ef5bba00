import { Command } from "commander";

export const serveCommand = new Command("serve").description("run the server and its dashboard").action(async () => {
  const [{ runServer }, { builtPages }] = await Promise.all([import("@/lib/server/run"), import("@/lib/server/pages")]);
  await runServer(builtPages);
});
