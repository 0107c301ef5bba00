import { readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import type createNext from "next";
import { packageRoot } from "@/lib/package-root";

/** Loads the built dashboard, with the copy of Next that was traced into it. */
export async function builtPages(): Promise<RequestListener> {
  const dir = join(packageRoot, "dist/dashboard");
  const { config } = JSON.parse(readFileSync(join(dir, ".next/required-server-files.json"), "utf8"));
  // As Next's own standalone server does. Without it, Next looks for a config file and for its compiler.
  Object.assign(process.env, { NODE_ENV: "production", __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(config) });
  const next: typeof createNext = createRequire(join(dir, "server.js"))("next");
  const app = next({ dir, conf: config });
  // Next prints how long its config took, and has no setting against it.
  const { log } = console;
  console.log = () => {};
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}
