import type { OffsetFile } from "./log-files";
import { compareOffsets, rewoundPart } from "./offsets";

export type DriftCode =
  | "OFFSET_WENT_BACK"
  | "TABLE_REPLACED"
  | "SOURCE_VANISHED"
  | "SOURCE_RENAMED"
  | "OFFSETS_VANISHED"
  | "QUERY_ID_CHANGED";

/** Something that should not happen from one batch, or one scan, to the next. */
export interface Drift {
  code: DriftCode;
  /** The time of the scan that showed it. */
  time: number;
  batch: number | null;
  source: string | null;
  before: string | null;
  after: string | null;
}

export type Change = Pick<Drift, "code" | "source" | "before" | "after">;

/** A new query id alone moves no offset; every other drift means that the query lost its place. */
export const losesPlace = ({ code }: Drift): boolean => code !== "QUERY_ID_CHANGED";

export const driftKey = ({ code, batch, source, before, after }: Drift): string =>
  JSON.stringify([code, batch, source, before, after]);

export function changesBetween(earlier: OffsetFile, later: OffsetFile): Change[] {
  // Across versions the keys differ, and V1 lines cannot be paired once their count has changed.
  if (earlier.version !== later.version) return [];
  if (later.version === 1 && earlier.offsets.size !== later.offsets.size) return [];

  const changes: Change[] = [];
  for (const [source, before] of earlier.offsets) {
    if (before === null) continue;
    const after = later.offsets.get(source) ?? null;
    if (after === null) {
      changes.push({ code: "SOURCE_VANISHED", source, before, after });
      continue;
    }
    const movement = compareOffsets(before, after);
    if (movement === "backward") changes.push({ code: "OFFSET_WENT_BACK", source, ...rewoundPart(before, after) });
    if (movement === "replaced") changes.push({ code: "TABLE_REPLACED", source, before, after });
  }

  // To Spark a rename is a removal and an addition, so one of each in a batch is the most that can show it.
  const [gone, ...alsoGone] = changes.filter(({ code }) => code === "SOURCE_VANISHED");
  const [added, ...alsoAdded] = [...later.offsets.keys()].filter((key) => !earlier.offsets.has(key));
  if (!gone || added === undefined || alsoGone.length + alsoAdded.length > 0) return changes;
  return changes.map((change) => (change === gone ? { ...gone, code: "SOURCE_RENAMED", after: added } : change));
}
