// Builds dist/: the command line and server as one bundle, and the dashboard beside it.
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { generate, root, run } from "./steps.js";

const dist = join(root, "dist");
const dashboard = join(dist, "dashboard");

generate();
rmSync(dist, { recursive: true, force: true });

run("node node_modules/next/dist/bin/next build");
cpSync(join(root, ".next/standalone"), dashboard, { recursive: true, dereference: true });
cpSync(join(root, ".next/static"), join(dashboard, ".next/static"), { recursive: true });
// Next copies .env files into its output, from where they would be published.
for (const name of readdirSync(dashboard)) if (name.startsWith(".env")) rmSync(join(dashboard, name));

await build({
  absWorkingDir: root,
  entryPoints: {
    main: "lib/cli/main.ts",
    "embedded-worker": "lib/db/embedded-worker.js",
    "ingest-worker": "lib/ingest/ingest-worker.ts",
  },
  outdir: dist,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: ["@electric-sql/pglite", "pg-native"],
  // Bundled CommonJS packages still call require.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  logLevel: "warning",
});
