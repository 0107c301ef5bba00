import { type OffsetFile, soundOffsetFile } from "./log-files";
import { compareOffsets, identityOf, logOffsetOf, type Movement } from "./offsets";
import type { DatedPlan } from "./plan";
import { holdsEntries } from "./source-logs";
import type { Boundary } from "./track";

export type FindingCode =
  | "LAST_V1_UNCOMMITTED"
  | "OFFSETS_SWAPPED"
  | "OFFSET_ADVANCED"
  | "OFFSET_CHANGED"
  | "OFFSET_LOST"
  | "OFFSET_REWOUND"
  | "SOURCE_LOG_NOT_MIGRATED"
  | "WATERMARK_REGRESSED";

export type Findings = Partial<Record<FindingCode, string[]>>;

/** One source across the upgrade. `key` is null where nothing says which V2 key its line became. */
export interface Carried {
  line: number;
  key: string | null;
  before: string | null;
  after: string | null;
  findings: FindingCode[];
}

export interface Comparison {
  sources: Carried[];
  findings: Findings;
  /** False where lines were paired with keys by their offsets, which cannot show a swap. */
  areKeysKnown: boolean;
  areLogsUnseen: boolean;
}

interface Sides {
  boundary: Boundary;
  before: OffsetFile;
  after: OffsetFile;
  isCommitted: boolean;
}

const FINDING_OF: Record<Movement, FindingCode | null> = {
  same: null,
  forward: "OFFSET_ADVANCED",
  backward: "OFFSET_REWOUND",
  narrowed: "OFFSET_LOST",
  replaced: "OFFSET_CHANGED",
  changed: "OFFSET_CHANGED",
};

function offsetFinding(before: string | null, after: string | null): FindingCode | null {
  if (before === null) return after === null ? null : "OFFSET_ADVANCED";
  return after === null ? "OFFSET_LOST" : FINDING_OF[compareOffsets(before, after)];
}

/** A swap is a closed exchange: each holds an offset that another gave up, and gave up one that another holds. */
function swappedOf(sources: Carried[]): Set<Carried> {
  let ring = sources
    .map((source) => ({ source, gave: identityOf(source.before), holds: identityOf(source.after) }))
    .filter(({ gave, holds }) => gave !== holds);
  for (;;) {
    const given = new Set(ring.map(({ gave }) => gave));
    const held = new Set(ring.map(({ holds }) => holds));
    const closed = ring.filter(({ gave, holds }) => given.has(holds) && held.has(gave));
    if (closed.length === ring.length) return new Set(ring.map(({ source }) => source));
    ring = closed;
  }
}

/** Whether a file source's log is missing from its named directory; null if the scans cannot tell. */
function isLogLeftBehind({ sourceDirs, sourceLogs }: Boundary, source: Carried): boolean | null {
  const logOffset = logOffsetOf(source.before);
  if (logOffset === null || source.key === null || source.key === String(source.line)) return false;
  const copy = sourceLogs.find(({ dir }) => dir === source.key);
  if (!copy) return sourceDirs.length === 0 || sourceDirs.includes(source.key) ? null : true;
  const original = sourceLogs.find(({ dir }) => dir === String(source.line));
  return !holdsEntries(copy, original, logOffset);
}

function compare(
  { boundary, before, after, isCommitted }: Sides,
  keys: (string | null)[],
  areKeysKnown: boolean,
): Comparison {
  const sources = [...before.offsets.values()].map((offset, line): Carried => {
    const key = keys[line] ?? null;
    return { line, key, before: offset, after: key === null ? null : (after.offsets.get(key) ?? null), findings: [] };
  });
  const swapped = swappedOf(sources);

  let areLogsUnseen = false;
  const findings: Findings = {};
  for (const source of sources) {
    const finding = swapped.has(source) ? "OFFSETS_SWAPPED" : offsetFinding(source.before, source.after);
    const isLeftBehind = isCommitted && areKeysKnown && isLogLeftBehind(boundary, source);
    areLogsUnseen ||= isLeftBehind === null;
    if (finding) source.findings.push(finding);
    if (isLeftBehind) source.findings.push("SOURCE_LOG_NOT_MIGRATED");
    for (const code of source.findings) (findings[code] ??= []).push(source.key ?? String(source.line));
  }
  if ((after.watermarkMs ?? 0) < (before.watermarkMs ?? 0)) findings.WATERMARK_REGRESSED = [];
  if (isCommitted && boundary.lastV1Committed === false) findings.LAST_V1_UNCOMMITTED = [];
  return { sources, findings, areKeysKnown, areLogsUnseen };
}

/** With no names declared, pairs each line with a key that holds its offset, and a last odd line with the last key. */
function keysByOffset({ before, after }: Sides): (string | null)[] {
  const free = new Map([...after.offsets].map(([key, offset]) => [key, identityOf(offset)]));
  const offsets = [...before.offsets.values()];
  const keys = offsets.map(identityOf).map((identity) => {
    const [key = null] = [...free].find(([, candidate]) => candidate === identity) ?? [];
    if (key !== null) free.delete(key);
    return key;
  });
  const unpaired = keys.flatMap((key, line) => (key === null && offsets[line] !== null ? [line] : []));
  const [lastKey = null] = free.keys();
  return unpaired.length === 1 && free.size === 1
    ? keys.map((key, line) => (line === unpaired[0] ? lastKey : key))
    : keys;
}

/**
 * Compares the last V1 batch with the upgrade batch. `plans` are oldest first. The plan in force at the upgrade names
 * the lines. A later one may correct it, but cannot undo a pass: after the upgrade, sources may be reordered freely.
 */
export function compareUpgrade(boundary: Boundary, isCommitted: boolean, plans: DatedPlan[]): Comparison | null {
  const before = soundOffsetFile(boundary.lastV1.text);
  const after = soundOffsetFile(boundary.firstV2.text);
  if (!before || !after) return null;
  const sides = { boundary, before, after, isCommitted };
  const isNamed = after.keying === "named" || after.namesUnrecorded;

  const comparisons = plans
    .slice(
      Math.max(
        0,
        plans.findLastIndex(({ time }) => time <= boundary.seenAt),
      ),
    )
    .map(({ sourceNames }) => sourceNames)
    .filter((names) => names.length === before.offsets.size && !names.includes(null))
    .filter((names) => isNamed || names.some((name) => name !== null && after.offsets.has(name)))
    .map((names) => compare(sides, names, true));
  const declared = comparisons.find(({ findings }) => Object.keys(findings).length === 0) ?? comparisons.at(-1);
  if (declared) return declared;
  const isByPosition = !isNamed && [...after.offsets.keys()].every((key) => before.offsets.has(key));
  return isByPosition ? compare(sides, [...before.offsets.keys()], true) : compare(sides, keysByOffset(sides), false);
}
