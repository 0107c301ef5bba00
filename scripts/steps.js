// Uses only Node itself, since it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const NO_TELEMETRY = { NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1" };
const SOURCES = ["app", "components", "lib", "prisma", "scripts", "docs/runbook", "proxy.ts", "next.config.js"];

/**
 * Runs a command in the project's folder, and ends this process if it fails.
 * @param {string} command
 * @param {Record<string, string>} [env]
 */
export function run(command, env) {
  const { status } = spawnSync(command, {
    cwd: root,
    shell: true,
    // Standard output is kept for the product, and for `npm pack --json`.
    stdio: ["ignore", process.stderr, process.stderr],
    env: { ...process.env, ...NO_TELEMETRY, ...env },
  });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesUnder(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isFile() ? [path] : readdirSync(path).flatMap((name) => filesUnder(join(path, name)));
}

/**
 * Runs `step` unless its inputs are as they were when it last wrote `stamp`.
 * @param {string} stamp
 * @param {string[]} inputs
 * @param {() => void} step
 */
function whenChanged(stamp, inputs, step) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap((input) => filesUnder(join(root, input)))) hash.update(readFileSync(file));
  const digest = hash.digest("hex");
  const stampFile = join(root, stamp);
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === digest) return;
  step();
  writeFileSync(stampFile, digest);
}

export function install() {
  // Prisma's install script would download an engine that is never used.
  whenChanged("node_modules/.installed", ["package-lock.json"], () =>
    run("npm ci --ignore-scripts --include=dev --loglevel=error"),
  );
}

export function generate() {
  whenChanged("lib/db/generated/.generated", ["prisma/schema.prisma", "prisma/models"], () =>
    // Any executable stands in for that engine, which `generate` looks for and never runs.
    run("node node_modules/prisma/build/index.js generate --no-hints", {
      PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
    }),
  );
}

export function build() {
  whenChanged("dist/.built", [...SOURCES, "package.json", "package-lock.json"], () => run("node scripts/build.js"));
}
