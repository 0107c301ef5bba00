import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";

import type { Entry, Storage } from "./storage";

function nullIfGone(error: NodeJS.ErrnoException): null {
  if (error.code === "ENOENT" || error.code === "ENOTDIR") return null;
  throw error;
}

export function localStorage(directory: string): Storage {
  const root = resolve(directory);

  async function list(path: string): Promise<Entry[] | null> {
    const entries = await readdir(join(root, path), { withFileTypes: true }).catch(nullIfGone);
    if (!entries) return null;
    return Promise.all(
      entries.map(async (entry) => {
        const target = entry.isSymbolicLink() ? await stat(join(root, path, entry.name)).catch(() => entry) : entry;
        return { name: entry.name, isDirectory: target.isDirectory() };
      }),
    );
  }

  return {
    uri: `file://${root.replace(/\/$/, "")}`,
    list,
    read: (path, maxBytes) => buffer(createReadStream(join(root, path), { end: maxBytes - 1 })).catch(nullIfGone),
  };
}
