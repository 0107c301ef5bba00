import pLimit from "p-limit";

import { looksLikeCheckpoint } from "./read-checkpoint";
import { joinPath, type Storage } from "./storage";

export interface Discovery {
  paths: string[];
  problems: string[];
}

const MAX_DIRECTORIES = 20_000;
const LISTINGS_AT_ONCE = 8;

/** Table partitions, table logs and hidden folders hold no checkpoints, and there can be a great many of them. */
const isWorthEntering = (name: string): boolean => !/^\.|=|^_(delta_log|spark_metadata|temporary)$/.test(name);

export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? `${error.message}: ${describeError(error.cause)}` : error.message || error.name;
}

/** Finds the checkpoints at or under the root, level by level, and enters none of them. */
export async function discover(
  storage: Storage,
  maxDepth: number,
  signal: AbortSignal,
  onProgress: (listed: number) => void,
): Promise<Discovery> {
  const limit = pLimit(LISTINGS_AT_ONCE);
  const found: Discovery = { paths: [], problems: [] };
  let listed = 0;

  async function visit(path: string): Promise<string[]> {
    signal.throwIfAborted();
    try {
      const entries = await storage.list(path);
      onProgress(++listed);
      if (!entries && path === "") found.problems.push(`${storage.uri} does not exist, or is not a directory.`);
      if (!entries) return [];
      if (looksLikeCheckpoint(entries)) {
        found.paths.push(path);
        return [];
      }
      // What is left of a checkpoint is not searched either: its state can be huge.
      const hasQueryId = entries.some(({ name, isDirectory }) => name === "metadata" && !isDirectory);
      return entries
        .filter(({ name, isDirectory }) => isDirectory && isWorthEntering(name) && !(hasQueryId && name === "state"))
        .map(({ name }) => joinPath(path, name));
    } catch (error) {
      found.problems.push(`Cannot list ${joinPath(storage.uri, path)}: ${describeError(error)}`);
      return [];
    }
  }

  let level = [""];
  for (let depth = 0; depth <= maxDepth && level.length > 0; depth++) {
    if (listed + level.length > MAX_DIRECTORIES) {
      found.problems.push(
        `${storage.uri} holds over ${MAX_DIRECTORIES} directories. Give the folders that hold the checkpoints.`,
      );
      break;
    }
    level = (await Promise.all(level.map((path) => limit(visit, path)))).flat();
  }
  if (found.paths.length + found.problems.length === 0) {
    found.problems.push(`No checkpoint found in ${storage.uri}, or up to ${maxDepth} levels under it.`);
  }
  return found;
}
