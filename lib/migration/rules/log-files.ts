import { isObject } from "@/lib/shared/is-object";
import { isOn, NAMING_FLAG } from "@/lib/shared/spark-settings";

export type Keying = "positional" | "named";

export interface OffsetFile {
  damage: null;
  version: 1 | 2;
  keying: Keying;
  /** By V2 key or V1 line number. Null is a source with no offset yet. */
  offsets: Map<string, string | null>;
  watermarkMs: number | null;
  plannedAt: number | null;
  /** Keys that are names, in a file that would make Spark look up positions. */
  namesUnrecorded: boolean;
}

export interface DamagedFile {
  /** What is wrong, to follow the file's name in a sentence. */
  damage: string;
  version: number | null;
  isUnknownVersion: boolean;
}

const NEWEST_OFFSET_VERSION = 2;
const NEWEST_COMMIT_VERSION = 3;

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Splits as Spark's reader does: any line ending, and a final one is allowed. */
export function linesOf(text: string): string[] {
  const lines = text.split(/\r\n|\n|\r/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

export function versionOf(text: string): number | null {
  const digits = /^v([1-9]\d{0,8})(?:[\r\n]|$)/.exec(text)?.[1];
  return digits ? Number(digits) : null;
}

function damaged(damage: string, version: number | null): DamagedFile {
  return { damage, version, isUnknownVersion: false };
}

function versionDamage(text: string, newestKnown: number): DamagedFile | null {
  const version = versionOf(text);
  if (text === "") return damaged("is empty", null);
  if (text.startsWith("\uFEFF")) return damaged("starts with a byte order mark, which Spark refuses", null);
  if (version === null) return damaged("does not start with a version line", null);
  if (version > newestKnown) return { damage: `is of unknown version ${version}`, version, isUnknownVersion: true };
  return null;
}

const numberOrNull = (value: unknown): number | null => (typeof value === "number" ? value : null);

export function parseOffsetFile(text: string): OffsetFile | DamagedFile {
  const badVersion = versionDamage(text, NEWEST_OFFSET_VERSION);
  if (badVersion) return badVersion;
  const version = versionOf(text) === 1 ? 1 : 2;
  const [, metadataLine, ...lines] = linesOf(text);
  if (metadataLine === undefined) return damaged("ends after its version line", version);

  // The continuous trigger writes V1 files with an empty metadata line.
  const metadata = version === 1 && metadataLine.trim() === "" ? {} : parseJson(metadataLine);
  if (!isObject(metadata)) return damaged("has no JSON metadata on line 2", version);
  if (version === 1 && lines.length === 0) return damaged("ends before its first offset", version);

  const offsets = new Map<string, string | null>();
  for (const [index, line] of lines.entries()) {
    const colon = version === 2 ? line.indexOf(":") : -1;
    if (version === 2 && colon < 0) return damaged(`has no key on line ${index + 3}`, version);
    const offset = line.slice(colon + 1);
    if (offset !== "-" && parseJson(offset) === undefined) {
      return damaged(`has an offset that is not JSON on line ${index + 3}`, version);
    }
    offsets.set(version === 2 ? line.slice(0, colon) : String(index), offset === "-" ? null : offset);
  }

  const flag = isObject(metadata.conf) ? metadata.conf[NAMING_FLAG] : undefined;
  const looksNamed = [...offsets.keys()].some((key) => !/^\d+$/.test(key));
  const isNamed = version === 2 && (flag === undefined ? looksNamed : isOn(flag));
  return {
    damage: null,
    version,
    keying: isNamed ? "named" : "positional",
    offsets,
    watermarkMs: numberOrNull(metadata.batchWatermarkMs),
    plannedAt: numberOrNull(metadata.batchTimestampMs),
    namesUnrecorded: looksNamed && !isOn(flag),
  };
}

/** The file if it was read and is sound. */
export function soundOffsetFile(text: string | null | undefined): OffsetFile | null {
  const file = typeof text === "string" ? parseOffsetFile(text) : null;
  return file?.damage === null ? file : null;
}

export function commitDamage(text: string): DamagedFile | null {
  const badVersion = versionDamage(text, NEWEST_COMMIT_VERSION);
  if (badVersion) return badVersion;
  const metadataLine = linesOf(text)[1];
  const isSound = metadataLine === undefined || isObject(parseJson(metadataLine));
  return isSound ? null : damaged("has no JSON on line 2", versionOf(text));
}

export function parseQueryId(metadata: string): string | null {
  const value = parseJson(metadata);
  return isObject(value) && typeof value.id === "string" && /^[\w-]{1,128}$/.test(value.id) ? value.id : null;
}
