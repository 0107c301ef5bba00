import { adminToken, adminTokenFile } from "@/lib/auth/admin-token";
import { signInLink } from "@/lib/auth/links";
import { startIngestThread } from "@/lib/ingest/thread";
import { settings } from "@/lib/settings";
import { startServer } from "./start";

/** Starts the server, says how to get in, and stops it cleanly on a signal. */
export async function runServer(
  loadPages: Parameters<typeof startServer>[0],
  { demo = false, isBuilt = false } = {},
): Promise<void> {
  const server = await startServer(loadPages);
  if (isBuilt && settings().databaseUrl) startIngestThread();
  let stopping: Promise<never> | undefined;
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.on(signal, () => (stopping ??= server.stop().then(() => process.exit(0))));
  }
  if (demo) {
    // The demo is for this server, wherever the environment says that commands send.
    Object.assign(process.env, { SHUFFLEWATCH_URL: settings().localUrl, SHUFFLEWATCH_TOKEN: adminToken() });
    await (await import("@/lib/demo/send")).sendDemo();
  }
  console.log(`shufflewatch is ready at ${settings().localUrl}, on ${server.database}.`);
  console.log(`Admin token: ${settings().adminToken ? "SHUFFLEWATCH_ADMIN_TOKEN" : adminTokenFile()}`);
  console.log(`Sign in:     ${await signInLink()}`);
}
