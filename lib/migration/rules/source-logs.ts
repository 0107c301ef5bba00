import { isObject } from "@/lib/shared/is-object";
import { linesOf, parseJson } from "./log-files";
import { logOffsetOf } from "./offsets";
import { batchNumberOf } from "./scan";

/** What one listing of a file source's log showed. */
export interface SourceLog {
  dir: string;
  /** The newest compact file, which holds every entry up to its own; -1 if there is none. */
  compactedTo: number;
  /** The plain entries after it. */
  entries: number[];
  /** The longest path shared by all the input files seen in it. */
  inputRoot: string | null;
}

function sharedPath(a: string | null, b: string | null): string | null {
  if (a === null || b === null) return a ?? b;
  if (b.startsWith(`${a}/`)) return a;
  const other = b.split("/");
  const segments = a.split("/");
  const end = segments.findIndex((segment, index) => segment !== other[index]);
  return end < 0 ? a : segments.slice(0, end).join("/");
}

function inputRootOf(entry: string): string | null {
  return linesOf(entry).reduce<string | null>((root, line) => {
    const input = line.startsWith("{") ? parseJson(line) : null;
    return isObject(input) && typeof input.path === "string" ? sharedPath(root, input.path) : root;
  }, null);
}

/** Adds a listing to what earlier ones showed. */
export function readSourceLog(dir: string, files: Map<string, string | null>, earlier?: SourceLog): SourceLog {
  const entries = new Set(earlier?.entries);
  let compactedTo = earlier?.compactedTo ?? -1;
  let inputRoot = earlier?.inputRoot ?? null;
  for (const [name, text] of files) {
    const entry = batchNumberOf(name.replace(/\.compact$/, ""));
    if (entry === null || text === "") continue;
    if (name.endsWith(".compact")) compactedTo = Math.max(compactedTo, entry);
    else entries.add(entry);
    if (text !== null) inputRoot = sharedPath(inputRoot, inputRootOf(text));
  }
  return { dir, compactedTo, entries: [...entries].filter((entry) => entry > compactedTo), inputRoot };
}

/** Whether `copy` holds all that the source has read: entries 0 to `logOffset`, as far as the original had them. */
export function holdsEntries(copy: SourceLog, original: SourceLog | undefined, logOffset: number): boolean {
  const isKnown = original && (original.compactedTo >= 0 || original.entries.length > 0);
  const unbrokenTo = isKnown ? Math.min(original.compactedTo, logOffset) : logOffset;
  const held = new Set(copy.entries);
  const heldInRun = copy.entries.filter((entry) => entry <= unbrokenTo).length;
  const isHeld = (entry: number): boolean => entry > logOffset || entry <= copy.compactedTo || held.has(entry);
  return heldInRun >= unbrokenTo - copy.compactedTo && (original?.entries ?? []).every(isHeld);
}

function splitUri(uri: string): { host: string; segments: string[] } {
  const [, host = "", path = ""] = /^(?:[a-z][\w+.-]*:(?:\/\/([^/]*))?)?(.*)$/is.exec(uri.trim()) ?? [];
  // Spark logs paths URI-encoded, and people declare them plain.
  const decode = (segment: string): string =>
    new URLSearchParams(`_=${segment.replace(/[+&]/g, encodeURIComponent)}`).get("_") ?? "";
  return {
    host,
    segments: path
      .split("/")
      .filter((segment) => segment !== "" && segment !== ".")
      .map(decode),
  };
}

/** Whether files under `inputRoot` can have come from a source that reads `declared`, which may be a glob. */
export function isReadFrom(inputRoot: string, declared: string): boolean {
  const root = splitUri(inputRoot);
  const { host, segments } = splitUri(declared);
  if (host && root.host && host !== root.host) return false;
  const glob = segments.findIndex((segment) => /[*?[{]/.test(segment));
  const fixed = glob < 0 ? segments : segments.slice(0, glob);
  const isAt = (start: number): boolean => fixed.every((segment, index) => root.segments[start + index] === segment);
  const isRelative = !/^([a-z][\w+.-]*:|\/)/i.test(declared.trim());
  return isRelative ? root.segments.some((_, start) => isAt(start)) : isAt(0);
}

/**
 * The directory under `sources/` of each V1 line. It is the line's number, unless a reader is used twice in the plan:
 * that gives two equal lines and one directory, and shifts the rest down.
 */
export function directoriesOf(offsets: (string | null)[], sourceDirs: string[]): string[] {
  const lastDir = sourceDirs.reduce((last, dir) => Math.max(last, batchNumberOf(dir) ?? -1), -1);
  let repeats = lastDir < 0 ? 0 : offsets.findLastIndex((offset) => logOffsetOf(offset) !== null) - lastDir;
  const dirOfOffset = new Map<string | null, string>();
  let next = 0;
  return offsets.map((offset) => {
    const shared = dirOfOffset.get(offset);
    if (shared !== undefined && repeats-- > 0) return shared;
    const dir = String(next++);
    dirOfOffset.set(offset, dir);
    return dir;
  });
}
