import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { packageRoot } from "@/lib/package-root";
import { type Client, createClient } from "./client";
import { scratchDatabase } from "./database";

export type Environment = Record<string, string>;

const BIN = join(packageRoot, "bin/shufflewatch.js");

/** The caller's own settings must not reach a test's server. */
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(SHUFFLEWATCH_|DATABASE_URL$|PORT$|NODE_ENV$)/.test(name)),
);

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Starts the built command line. */
export function spawnCli(args: string[], env: Environment, bin = BIN) {
  const child = spawn(process.execPath, [bin, ...args], { env: { ...inherited, ...env } as NodeJS.ProcessEnv });
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (data) => (output.stdout += data));
  child.stderr.on("data", (data) => (output.stderr += data));
  const ended = once(child, "close").then(([code]) => ({ code: code as number | null, ...output }));
  return { child, output, ended };
}

export const runCli = (args: string[], env: Environment = {}, bin = BIN) => spawnCli(args, env, bin).ended;

/** Starts the built server in a process of its own, and waits until it is ready. */
export async function serve(env: Environment, bin = BIN) {
  const { child, output, ended } = spawnCli(["serve"], { PORT: "0", ...env }, bin);
  while (!output.stdout.includes("Sign in:")) {
    if (child.exitCode !== null || child.signalCode)
      throw new Error(`The server did not start: ${(await ended).stderr}`);
    await sleep(20);
  }
  return {
    url: /ready at (\S+),/.exec(output.stdout)![1],
    pid: child.pid!,
    output,
    stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return ended;
    },
  };
}

/** Runs `task` against a server that lives as long as it does, and must log nothing. */
export async function withServer<Result>(env: Environment, task: (api: Client) => Promise<Result>) {
  const token = randomUUID();
  const server = await serve({ ...env, SHUFFLEWATCH_ADMIN_TOKEN: token });
  const result = await task(createClient(server.url, token)).finally(() => server.stop());
  assert.equal(server.output.stderr, "");
  return result;
}

/** Starts the built server on an empty embedded database, which goes when it stops. */
export async function startProduct(settings: Environment = {}) {
  const database = await scratchDatabase("");
  const token = randomUUID();
  const server = await serve({ ...database.env, SHUFFLEWATCH_ADMIN_TOKEN: token, ...settings });
  return {
    url: server.url,
    token,
    signInLink: /Sign in: +(\S+)/.exec(server.output.stdout)![1],
    async stop() {
      process.stderr.write((await server.stop()).stderr);
      await database.remove();
    },
  };
}
