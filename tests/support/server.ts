import { randomUUID } from "node:crypto";
import { afterAll } from "vitest";
import { startServer } from "@/lib/server/start";
import { reloadSettings, settings } from "@/lib/settings";
import { createClient } from "./client";
import { scratchDatabase } from "./database";

/**
 * Runs the API and its jobs in this process, on a database of their own, until the test file ends.
 * Await it once, at the top of the file. `db()` then reaches the same database.
 */
export async function testServer(env: Record<string, string> = {}) {
  const database = await scratchDatabase();
  const token = randomUUID();
  const listening = { PORT: "0", SHUFFLEWATCH_HOST: "", SHUFFLEWATCH_PUBLIC_URL: "", SHUFFLEWATCH_ADMIN_TOKEN: token };
  Object.assign(process.env, listening, database.env, env);
  reloadSettings();
  const server = await startServer(async () => (_request, response) => response.writeHead(404).end());
  afterAll(() => server.stop().then(database.remove), 60_000);
  return createClient(settings().localUrl, token);
}

export const newCluster = () => `test-${randomUUID().slice(0, 8)}`;
