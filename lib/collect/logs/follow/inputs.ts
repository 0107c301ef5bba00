import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";

const MAX_FILES_IN_FOLDER = 10_000;
const byNumberedName = new Intl.Collator("en", { numeric: true }).compare;

export const STANDARD_INPUT = "-";

export interface Inputs {
  /** Can be read again and followed. A path that does not exist is here too, as it may appear. */
  files: string[];
  /** Standard input and pipes, which are read once, to their end. */
  streams: string[];
  folders: string[];
}

export async function sortInputs(paths: string[]): Promise<Inputs> {
  const inputs: Inputs = { files: [], streams: [], folders: [] };
  for (const path of new Set(paths)) {
    const stats = await stat(path).catch(() => null);
    if (stats?.isDirectory()) inputs.folders.push(path);
    else if (path === STANDARD_INPUT || (stats && !stats.isFile())) inputs.streams.push(path);
    else inputs.files.push(path);
  }
  return inputs;
}

/** Every file at any depth. Hidden ones are left out, such as the checksum files that Hadoop adds. */
export async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && !entry.name.startsWith("."));
  if (files.length > MAX_FILES_IN_FOLDER) throw new Error(`it holds more than ${MAX_FILES_IN_FOLDER} files`);
  return files.map((entry) => join(entry.parentPath, entry.name)).sort(byNumberedName);
}
