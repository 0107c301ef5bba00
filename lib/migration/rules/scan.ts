import { HOUR_MS, MINUTE_MS } from "@/lib/shared/units";

export const MODES = ["micro-batch", "async", "continuous", "real-time"] as const;
export type Mode = (typeof MODES)[number];

/** Relative paths with their text. Null is a file that was listed and not read; `a/b/` is a directory not looked into. */
export type Files = Record<string, string | null>;

export interface Scan {
  time: number;
  files: Files;
  running?: boolean;
  mode?: Mode;
  queryName?: string;
}

/** A scan's files by their place in the checkpoint. The batch maps are in ascending order. */
export interface Layout {
  metadata: string | null | undefined;
  offsets: Map<number, string | null>;
  commits: Map<number, string | null>;
  /** Each directory under `sources/` with its files, or null where it was not looked into. */
  sources: Map<string, Map<string, string | null> | null>;
  stateful: boolean;
}

export function batchNumberOf(name: string): number | null {
  return /^(0|[1-9]\d{0,14})$/.test(name) ? Number(name) : null;
}

/** The path under which a listed file matters to the rules, or null if it does not. Many paths share one. */
export function relevantPath(listed: string): { path: string; isRead: boolean } | null {
  const path = listed.replaceAll("\\", "/").replace(/^\.?\//, "");
  const [top, name = "", entry] = path.split("/", 3);
  if (path === "metadata") return { path, isRead: true };
  if (top === "offsets" || top === "commits")
    return entry === undefined && batchNumberOf(name) !== null ? { path, isRead: true } : null;
  if (top === "state") return name === "" ? null : { path: "state/.", isRead: false };
  if (top !== "sources" || entry === undefined || name === "" || name.startsWith(".")) return null;
  const isEntry = batchNumberOf(entry.replace(/\.compact$/, "")) !== null;
  return { path: `sources/${name}/${isEntry || entry === "" ? entry : "."}`, isRead: isEntry };
}

const ascending = (entries: [number, string | null][]): Map<number, string | null> =>
  new Map(entries.sort(([a], [b]) => a - b));

export function layoutOf(files: Files): Layout {
  const batches: Record<"offsets" | "commits", [number, string | null][]> = { offsets: [], commits: [] };
  const sources: Layout["sources"] = new Map();
  let stateful = false;
  let metadata: Layout["metadata"];
  for (const [listed, text] of Object.entries(files)) {
    const [top, name, entry] = relevantPath(listed)?.path.split("/") ?? [];
    if (top === "metadata") metadata = text;
    if (top === "state") stateful = true;
    if (top === "offsets" || top === "commits") batches[top].push([Number(name), text]);
    if (top === "sources") {
      const entries = sources.get(name) ?? null;
      sources.set(name, entry === "" ? entries : (entries ?? new Map()).set(entry, text));
    }
  }
  return {
    metadata,
    offsets: ascending(batches.offsets),
    commits: ascending(batches.commits),
    sources,
    stateful,
  };
}

const SHORTEST_PAUSE_MS = 5 * MINUTE_MS;
const LONGEST_PAUSE_MS = 6 * HOUR_MS;

/** How long a query may go without a new batch and still count as running: three of its own batch intervals. */
export function longestPauseMs(previousPlannedAt?: number | null, newestPlannedAt?: number | null): number {
  const interval = previousPlannedAt && newestPlannedAt ? newestPlannedAt - previousPlannedAt : 0;
  return Math.min(Math.max(3 * interval, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
}
