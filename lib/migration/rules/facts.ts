import { commitDamage, type Keying, type OffsetFile, parseOffsetFile, soundOffsetFile, versionOf } from "./log-files";
import type { Track } from "./track";

export interface Facts {
  queryId: string | null;
  offsetBatches: number[];
  commitBatches: number[];
  latestOffsetBatch: number | null;
  latestCommitBatch: number | null;
  pendingBatch: boolean;
  offsetVersionByBatch: (number | null)[];
  offsetVersion: number | null;
  commitVersion: number | null;
  keying: Keying | null;
  sourceCount: number | null;
  offsets: Record<string, string | null> | null;
  batchWatermarkMs: number | null;
  sourceDirs: string[];
  stateful: boolean;
}

export type Problem =
  | "COMMIT_AHEAD"
  | "COMMIT_FILE_DAMAGED"
  | "LINE_COUNT_CHANGED"
  | "OFFSET_FILE_DAMAGED"
  | "PREVIOUS_BATCH_MISSING"
  | "QUERY_ID_MISSING"
  | "UNKNOWN_OFFSET_VERSION"
  | "VERSION_REGRESSED";

/** The codes whose condition holds, sorted. */
export function codesThatApply<Code extends string>(conditions: Record<Code, unknown>): Code[] {
  return (Object.keys(conditions) as Code[]).filter((code) => conditions[code]).sort();
}

export function factsOf(track: Track, newest: OffsetFile | null): Facts {
  const latestOffsetBatch = track.offsetBatches.at(-1) ?? null;
  const latestCommitBatch = track.commitBatches.at(-1) ?? null;
  return {
    queryId: track.queryId,
    offsetBatches: track.offsetBatches,
    commitBatches: track.commitBatches,
    latestOffsetBatch,
    latestCommitBatch,
    pendingBatch: (latestOffsetBatch ?? -1) > (latestCommitBatch ?? -1),
    offsetVersionByBatch: track.offsetVersions,
    offsetVersion: track.offsetVersions.at(-1) ?? null,
    commitVersion: track.newestCommit === null ? null : versionOf(track.newestCommit),
    keying: newest?.keying ?? null,
    sourceCount: newest?.offsets.size ?? null,
    offsets: newest && Object.fromEntries(newest.offsets),
    batchWatermarkMs: newest?.watermarkMs ?? null,
    sourceDirs: track.sourceDirs,
    stateful: track.stateful,
  };
}

/** What the files alone show to be wrong, and a sentence for each file that Spark could not read. */
export function problemsOf(track: Track): { problems: Problem[]; damage: string[] } {
  const batch = track.offsetBatches.at(-1);
  if (batch === undefined) return { problems: [], damage: [] };
  const newest = track.newestOffset === null ? null : parseOffsetFile(track.newestOffset);
  const badOffsets = newest?.damage === null ? null : newest;
  const badCommit = track.newestCommit === null ? null : commitDamage(track.newestCommit);
  const previous = soundOffsetFile(track.previousOffset);
  const lastV1Batch = track.offsetBatches[track.offsetVersions.lastIndexOf(1)] ?? -1;
  const firstListedV2 = track.offsetBatches[track.offsetVersions.indexOf(2)] ?? Infinity;

  const problems = codesThatApply<Problem>({
    COMMIT_AHEAD: (track.commitBatches.at(-1) ?? -1) > batch,
    COMMIT_FILE_DAMAGED: badCommit,
    LINE_COUNT_CHANGED:
      newest?.damage === null &&
      newest.version === 1 &&
      previous?.version === 1 &&
      previous.offsets.size !== newest.offsets.size,
    OFFSET_FILE_DAMAGED: badOffsets && !badOffsets.isUnknownVersion,
    PREVIOUS_BATCH_MISSING: batch > 0 && track.offsetBatches.at(-2) !== batch - 1,
    QUERY_ID_MISSING: track.isQueryIdMissing,
    UNKNOWN_OFFSET_VERSION: badOffsets?.isUnknownVersion,
    VERSION_REGRESSED:
      lastV1Batch > firstListedV2 || (lastV1Batch === batch && batch > (track.firstV2Batch ?? Infinity)),
  });
  const damage = [
    badOffsets && `offsets/${batch} ${badOffsets.damage}.`,
    badCommit && `commits/${track.commitBatches.at(-1)} ${badCommit.damage}.`,
  ].filter((sentence) => sentence !== null);
  return { problems, damage };
}
