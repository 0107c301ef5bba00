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

const ascending = (entries: [number, string | null][]): Map<number, string | null> =>
  new Map(entries.sort(([a], [b]) => a - b));

export function layoutOf(files: Files): Layout {
  const batches: Record<"offsets" | "commits", [number, string | null][]> = { offsets: [], commits: [] };
  const sources: Layout["sources"] = new Map();
  let stateful = false;
  for (const [path, text] of Object.entries(files)) {
    const [top, name = "", entry] = path.split("/");
    if (top === "state") stateful ||= name !== "";
    if ((top === "offsets" || top === "commits") && entry === undefined) {
      const batch = batchNumberOf(name);
      if (batch !== null) batches[top].push([batch, text]);
    }
    if (top === "sources" && entry !== undefined && !name.startsWith(".")) {
      const entries = sources.get(name) ?? null;
      sources.set(name, entry === "" ? entries : (entries ?? new Map()).set(entry, text));
    }
  }
  return {
    metadata: files.metadata,
    offsets: ascending(batches.offsets),
    commits: ascending(batches.commits),
    sources,
    stateful,
  };
}

const SHORTEST_PAUSE_MS = 5 * 60_000;
const LONGEST_PAUSE_MS = 6 * 3_600_000;

/** How long a query may go without a new batch and still count as running: three of its own batch intervals. */
export function longestPauseMs(previousPlannedAt?: number | null, newestPlannedAt?: number | null): number {
  const interval = previousPlannedAt && newestPlannedAt ? newestPlannedAt - previousPlannedAt : 0;
  return Math.min(Math.max(3 * interval, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
}
