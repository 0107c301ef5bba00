import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import envPaths from "env-paths";
import lockfile from "proper-lockfile";

const cacheRoot = envPaths("shufflewatch-live", { suffix: "" }).cache;

/** A folder in the per-user cache, filled once for each list of contents and shared by every checkout. */
export async function cachedFolder(
  kind: string,
  contents: string[],
  fill: (folder: string) => Promise<unknown>,
): Promise<string> {
  const digest = createHash("sha256").update(contents.join("\n")).digest("hex").slice(0, 12);
  const folder = join(cacheRoot, `${kind}-${digest}`);
  const complete = join(folder, ".complete");
  await mkdir(cacheRoot, { recursive: true });
  const unlock = await lockfile.lock(folder, {
    realpath: false,
    stale: 60_000,
    retries: { retries: 1800, minTimeout: 1000, maxTimeout: 1000 },
  });
  try {
    if (!existsSync(complete)) {
      await rm(folder, { recursive: true, force: true });
      await mkdir(folder);
      await fill(folder);
      await writeFile(complete, contents.join("\n"));
    }
    return folder;
  } finally {
    await unlock();
  }
}
