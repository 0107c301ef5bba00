import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const BIN = join(import.meta.dirname, "../../bin/shufflewatch.js");

/** Starts the built product on a free port and an empty database of its own. */
export async function startProduct(settings: Record<string, string> = {}) {
  const dataDir = await mkdtemp(join(tmpdir(), "shufflewatch-e2e-"));
  const token = randomUUID();
  // None of the developer's own settings: a DATABASE_URL must never be written to by a test.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(SHUFFLEWATCH_|DATABASE_URL$)/.test(name));
  const own = { PORT: "0", SHUFFLEWATCH_DATA_DIR: dataDir, SHUFFLEWATCH_ADMIN_TOKEN: token, ...settings };
  const server = spawn(process.execPath, [BIN, "serve"], {
    env: { ...(Object.fromEntries(inherited) as NodeJS.ProcessEnv), ...own },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");

  async function stop() {
    server.kill("SIGTERM");
    await exited;
    await rm(dataDir, { recursive: true, force: true });
  }

  const signInLink = await new Promise<string>((resolve, reject) => {
    createInterface(server.stdout).on("line", (line) => {
      const link = /http\S+\/sign-in\S+/.exec(line);
      if (link) resolve(link[0]);
    });
    void exited.then(() => reject(new Error("The server ended before it was ready. Has `npm run build` been run?")));
  });
  return { url: new URL(signInLink).origin, token, signInLink, stop };
}
