import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { packageRoot } from "@/lib/package-root";
import { createClient } from "../support/client";
import { runCli, serve } from "../support/product";

const scratch = mkdtempSync(join(tmpdir(), "shufflewatch-package-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: "utf8", env: { ...process.env, NODE_ENV: undefined }, stdio: "pipe" });

async function expectWorkingInstall(name, ...source) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  run(folder, "npm", "install", ...source);
  const bin = join(folder, "node_modules/.bin/shufflewatch");
  const env = { SHUFFLEWATCH_DATA_DIR: join(folder, "data"), SHUFFLEWATCH_ADMIN_TOKEN: "installed" };
  const server = await serve(env, bin);
  try {
    const page = await (await fetch(`${server.url}/sign-in`)).text();
    expect((await fetch(server.url + /\/_next\/static\/[^"]+\.js/.exec(page)![0])).status).toBe(200);
    const collectors = [
      ["logs", join(packageRoot, "tests/vectors/celeborn/logs/spark-driver-rerun.log")],
      ["checkpoints", join(packageRoot, "tests/vectors/spark/real/v1-stateful")],
    ];
    for (const collector of collectors) {
      const collected = await runCli(
        ["collect", ...collector, "--once"],
        { ...env, SHUFFLEWATCH_URL: server.url },
        bin,
      );
      expect(collected.code, collected.stderr).toBe(0);
    }
    const api = createClient(server.url, "installed");
    expect(await api.list("/migrations")).toMatchObject([{ status: "v1_unassessed" }]);
    expect((await api.list("/incidents")).map(({ area }) => area)).toEqual(["shuffle"]);
  } finally {
    await server.stop();
  }
}

test("the tarball works outside the checkout, and holds no secret", async () => {
  const checkout = join(scratch, "checkout");
  run(scratch, "git", "clone", "--quiet", packageRoot, checkout);
  writeFileSync(join(checkout, ".env"), "DATABASE_URL=postgresql://app:planted-secret@db/app\n");
  run(checkout, "npm", "ci", "--ignore-scripts");
  const [{ filename, files }] = JSON.parse(run(checkout, "npm", "pack", "--json"));
  expect(files.map(({ path }) => path).filter((path) => /(^|\/)\.env|\.node$|admin-token$/.test(path))).toEqual([]);
  await expectWorkingInstall("from-tarball", join(checkout, filename), "--ignore-scripts");
  expect(() => run(join(scratch, "from-tarball"), "grep", "-rq", "-e", "app:planted-secret", ".")).toThrow();
});

test("an install from a git URL builds itself and works", () =>
  expectWorkingInstall("from-git", `git+${pathToFileURL(packageRoot)}`));
