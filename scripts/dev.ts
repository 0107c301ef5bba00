// The server from source, with pages that reload as they are edited.
import next from "next";
import { runServer } from "@/lib/server/run";

process.env.NEXT_TELEMETRY_DISABLED = "1";

await runServer(async (httpServer) => {
  const app = next({ dev: true, httpServer, hostname: "127.0.0.1" });
  await app.prepare();
  return app.getRequestHandler();
});
