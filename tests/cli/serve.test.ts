import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { scratchDatabase } from "../support/database";
import { freePort, runCli, serve } from "../support/product";

const { env, remove } = await scratchDatabase("");
const server = await serve(env);
afterAll(() => server.stop().then(remove));

const tokenFile = join(env.SHUFFLEWATCH_DATA_DIR, "admin-token");
const token = readFileSync(tokenFile, "utf8").trim();

async function expectOneLine(more, line) {
  const { code, stderr } = await runCli(["serve"], { ...env, PORT: "0", ...more });
  expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringMatching(line)]]);
  return stderr;
}

test("it listens on loopback, and only the health check is open", async () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const status = async (path, headers = {}) => (await fetch(server.url + path, { headers })).status;
  expect(await status("/api/health")).toBe(200);
  expect(await status("/api/v1/clusters")).toBe(401);
  expect(await status("/api/v1/clusters", { authorization: `Bearer ${token}` })).toBe(200);
  expect(await status("/sign-in")).toBe(200);
});

test("the admin token is private to its owner and is never printed", () => {
  expect(statSync(tokenFile).mode & 0o777).toBe(0o600);
  expect(JSON.stringify(server.output)).not.toContain(token);
});

test("a taken port gets one line", () => expectOneLine({ PORT: new URL(server.url).port }, /is taken.*set PORT/));

test("a data folder in use gets one line", () => expectOneLine({}, /in use.*SHUFFLEWATCH_DATA_DIR/));

test("a setting that makes no sense gets one line", () => expectOneLine({ PORT: "http" }, /^PORT: must be a port/));

test("an unreachable database gets one line, without its password", async () => {
  const DATABASE_URL = `postgresql://app:hunter2@127.0.0.1:${await freePort()}/app`;
  expect(await expectOneLine({ DATABASE_URL }, /Cannot reach the database.*unset it/)).not.toContain("hunter2");
});
