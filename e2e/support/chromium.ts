import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome"];

/** CHROMIUM_PATH, or a Chromium on PATH. Undefined leaves the choice to Playwright. */
export function chromiumPath(): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const candidates = PROGRAMS.flatMap((program) => folders.map((folder) => join(folder, program)));
  return process.env.CHROMIUM_PATH || candidates.find((path) => existsSync(path));
}
