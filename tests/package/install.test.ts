import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { packageRoot } from "@/lib/package-root";
import { SLACK_PATH, startReceiver } from "../channels/receivers";
import { mockPinot } from "../collect/mock-pinot";
import { createClient } from "../support/client";
import { runCli, serve } from "../support/product";
import { checkpointScan } from "../support/workload";

const scratch = mkdtempSync(join(tmpdir(), "shufflewatch-package-"));
afterAll(() => rmSync(scratch, { recursive: true }));

async function run(cwd, command, ...args) {
  const env = { ...process.env, NODE_ENV: undefined };
  return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: Infinity })).stdout;
}

const ADMIN_TOKEN = "installed-admin-token";
const NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, "no-calls-home.cjs"))}`;

async function expectWorkingInstall(name, ...source) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  await run(folder, "npm", "install", "--no-audit", ...source);
  const bin = join(folder, "node_modules/.bin/shufflewatch");
  const env = { SHUFFLEWATCH_DATA_DIR: join(folder, "data"), SHUFFLEWATCH_ADMIN_TOKEN: ADMIN_TOKEN, NODE_OPTIONS };
  const server = await serve(env, bin);
  onTestFinished(async () => void (await server.stop()));
  const api = createClient(server.url, ADMIN_TOKEN);

  const page = await (await fetch(`${server.url}/sign-in`)).text();
  expect((await fetch(server.url + /\/_next\/static\/[^"]+\.js/.exec(page)![0])).status).toBe(200);
  expect((await api.request("GET", "/runbooks/shuffle")).status).toBe(200);

  // A channel that refuses, and repeats its secret address, gives the server something to log.
  const receiver = await startReceiver(({ path }) => [500, path]);
  const { secret } = await api.post("/channels", { kind: "webhook", name: "Down", url: receiver.url + SLACK_PATH });
  const { token } = await api.post("/tokens", { name: "Collectors", scope: "ingest" });
  const [controller, broker] = [await mockPinot("east", "controller"), await mockPinot("east", "broker")];
  onTestFinished(() => [controller, broker].forEach((mock) => mock.close()));
  const collectors = [
    ["logs", join(packageRoot, "tests/vectors/celeborn/logs/spark-driver-rerun.log")],
    ["checkpoints", join(packageRoot, "tests/vectors/spark/real/v1-stateful")],
    ["pinot", controller.url, "--broker", broker.url, "--remote-cluster", "west"],
  ];
  let printed = "";
  for (const collector of collectors) {
    const target = { ...env, SHUFFLEWATCH_URL: server.url, SHUFFLEWATCH_TOKEN: token };
    const { code, stdout, stderr } = await runCli(["collect", ...collector, "--once"], target, bin);
    expect(code, stderr).toBe(0);
    printed += stdout + stderr;
  }
  expect(await api.list("/migrations")).toMatchObject([{ status: "v1_unassessed" }]);
  expect((await api.list("/routing/tables")).length).toBeGreaterThan(0);
  expect((await api.list("/incidents")).map(({ area }) => area)).toContain("shuffle");
  await api.ingest(checkpointScan("default", "s3a://lake/damaged", 0, Date.now(), true));
  await expect.poll(() => server.output.stderr, { timeout: 60_000 }).toContain("not delivered");

  const { code, stdout, stderr } = await server.stop();
  expect(code).toBe(0);
  for (const line of stderr.trimEnd().split("\n")) {
    expect(Object.keys(JSON.parse(line))).toEqual(expect.arrayContaining(["level", "time", "msg"]));
  }
  for (const unwanted of [ADMIN_TOKEN, token, secret, SLACK_PATH, "CALLED HOME"]) {
    expect(printed + stdout + stderr).not.toContain(unwanted);
  }
}

test("the tarball works outside the checkout, and holds no secret", async () => {
  const checkout = join(scratch, "checkout");
  await run(scratch, "git", "clone", "--quiet", packageRoot, checkout);
  writeFileSync(join(checkout, ".env"), "DATABASE_URL=postgresql://app:planted-secret@db/app\n");
  await run(checkout, "npm", "ci", "--ignore-scripts", "--no-audit");
  const [{ filename, files }] = JSON.parse(await run(checkout, "npm", "pack", "--json"));
  expect(files.map(({ path }) => path).filter((path) => /(^|\/)\.env|\.node$|admin-token$/.test(path))).toEqual([]);
  await expectWorkingInstall("from-tarball", join(checkout, filename), "--ignore-scripts");
  const search = run(join(scratch, "from-tarball"), "grep", "-rl", "app:planted-secret", "node_modules");
  await expect(search).rejects.toMatchObject({ code: 1 });
});

test("an install from a git URL builds itself and works", () =>
  expectWorkingInstall("from-git", `git+${pathToFileURL(packageRoot)}`));
