import { nextBoundary, stillStands } from "./boundary";
import { type Change, changesBetween, type Drift, driftKey } from "./drift";
import { type OffsetFile, parseQueryId, soundOffsetFile, versionOf } from "./log-files";
import { type Layout, layoutOf, longestPauseMs, type Scan } from "./scan";
import { readSourceLog, type SourceLog } from "./source-logs";
import type { BatchText, Track } from "./track";

const DRIFTS_KEPT = 50;

type Sound = BatchText & { file: OffsetFile };

function soundOnes(candidates: Iterable<[number, string | null]>): Sound[] {
  return [...candidates].flatMap(([batch, text]) => {
    const file = soundOffsetFile(text);
    return file && text !== null ? [{ batch, text, file }] : [];
  });
}

const asSound = (kept: BatchText | null): Sound[] => soundOnes(kept ? [[kept.batch, kept.text]] : []);
const textOnly = (sound?: Sound): BatchText | null => (sound ? { batch: sound.batch, text: sound.text } : null);

/** Spark never changes a batch file, so one that is listed again and left unread still says what it said. */
function fillUnread(layout: Layout, past: Track): void {
  const fill = (log: Layout["offsets"], batch: number | undefined, text: string | null | undefined): void => {
    if (batch !== undefined && log.get(batch) === null) log.set(batch, text ?? null);
  };
  fill(layout.offsets, past.offsetBatches.at(-1), past.newestOffset);
  fill(layout.offsets, past.offsetBatches.at(-2), past.previousOffset);
  fill(layout.offsets, past.lastCommitted?.batch, past.lastCommitted?.text);
  fill(layout.commits, past.commitBatches.at(-1), past.newestCommit);
}

/** Whether committed batches were taken back, as by restoring a backup. Undoing an upgrade batch is a repair. */
function rollBack(previous: Track, newest: Sound | undefined): Change[] {
  const [committed] = asSound(previous.lastCommitted);
  if (!committed || !newest || committed.batch === previous.boundary?.firstV2.batch) return [];
  return changesBetween(committed.file, newest.file).filter(({ code }) => code === "OFFSET_WENT_BACK");
}

function findDrifts(previous: Track | null, isSameLog: boolean, sound: Sound[], layout: Layout, time: number): Drift[] {
  const newestBatch = [...layout.offsets.keys()].at(-1);
  if (newestBatch === undefined) {
    if (!previous || !soundOffsetFile(previous.newestOffset)) return [];
    const batch = previous.offsetBatches.at(-1) ?? null;
    return [{ code: "OFFSETS_VANISHED", time, batch, source: null, before: null, after: null }];
  }

  const [last] = isSameLog ? asSound(previous?.lastSound ?? null) : [];
  const chain = last ? [last, ...sound.filter(({ batch }) => batch > last.batch)] : sound;
  const drifts = chain.flatMap(({ batch, file }, index) => {
    const earlier = chain[index - 1];
    return earlier ? changesBetween(earlier.file, file).map((change) => ({ ...change, batch, time })) : [];
  });
  if (isSameLog || !previous) return drifts;
  const newest = sound.find(({ batch }) => batch === newestBatch);
  const rolledBack = drifts.length > 0 ? [] : rollBack(previous, newest);
  return [...drifts, ...rolledBack.map((change) => ({ ...change, batch: newestBatch, time }))];
}

/** Only where each source's input lies is needed here, and that survives a scan that leaves the log unread. */
function nextSourceLogs(earlier: SourceLog[], { sources }: Layout): SourceLog[] {
  const known = new Map(earlier.map((log) => [log.dir, log]));
  return [...sources].flatMap(([dir, files]) => {
    const log = files && readSourceLog(dir, files);
    const kept = log?.inputRoot === null || !log ? known.get(dir) : log;
    return kept ? [kept] : [];
  });
}

/** The one seen `earlier` counts, unless the log has been taken back to before it. */
function lowestV2Batch(earlier: number | null, batches: number[], versions: (number | null)[]): number | null {
  const listed = batches[versions.indexOf(2)] ?? null;
  if (earlier === null) return listed;
  const isUndone = (batches.at(-1) ?? earlier) < earlier || versions[batches.indexOf(earlier)] === 1;
  return isUndone ? listed : Math.min(earlier, listed ?? earlier);
}

/** The track after one more scan, which must be no older than those before it. */
export function advance(previous: Track | null, scan: Scan): Track {
  const { time } = scan;
  const layout = layoutOf(scan.files);
  const readId = typeof layout.metadata === "string" ? parseQueryId(layout.metadata) : null;
  const formerId = previous?.lastQueryId ?? null;
  const isNewQuery = readId !== null && formerId !== null && readId !== formerId;
  const past = isNewQuery ? null : previous;
  if (past) fillUnread(layout, past);

  const offsetBatches = [...layout.offsets.keys()];
  const commitBatches = [...layout.commits.keys()];
  const newestBatch = offsetBatches.at(-1) ?? -1;
  const newestCommit = commitBatches.at(-1) ?? -1;
  const sound = soundOnes(layout.offsets);
  const keep = (file?: BatchText | null): BatchText | null => (file && stillStands(file, layout) ? file : null);
  const newer = (seen: BatchText | null, kept: BatchText | null): BatchText | null =>
    seen && seen.batch >= (kept?.batch ?? 0) ? seen : kept;
  const standing = keep(past?.lastSound);

  const drifts = findDrifts(previous, standing !== null, sound, layout, time);
  if (isNewQuery) {
    drifts.push({ code: "QUERY_ID_CHANGED", time, batch: null, source: null, before: formerId, after: readId });
  }
  const knownDrifts = new Set(previous?.drifts.map(driftKey));

  const knownVersions = new Map(standing && past?.offsetBatches.map((batch, at) => [batch, past.offsetVersions[at]]));
  const offsetVersions = [...layout.offsets].map(([batch, text]) =>
    text === null ? (knownVersions.get(batch) ?? null) : versionOf(text),
  );

  const hasAdvanced = newestBatch > (past?.offsetBatches.at(-1) ?? Infinity);
  const advancedAt = scan.running === false ? null : hasAdvanced ? time : (past?.advancedAt ?? null);
  const pauseMs = longestPauseMs(sound.at(-2)?.file.plannedAt, sound.at(-1)?.file.plannedAt);
  const isIdUnread = layout.metadata === null;

  return {
    scannedAt: time,
    running: scan.running ?? (advancedAt !== null && time - advancedAt <= pauseMs),
    advancedAt,
    mode: scan.mode ?? null,
    queryName: scan.queryName ?? past?.queryName ?? null,
    queryId: isIdUnread ? formerId : readId,
    isQueryIdMissing: !isIdUnread && readId === null,
    lastQueryId: readId ?? formerId,
    offsetBatches,
    offsetVersions,
    commitBatches,
    sourceDirs: [...layout.sources.keys()].sort(),
    sourceLogs: nextSourceLogs(past?.sourceLogs ?? [], layout),
    stateful: layout.stateful,
    newestOffset: layout.offsets.get(newestBatch) ?? null,
    previousOffset: layout.offsets.get(offsetBatches.at(-2) ?? -1) ?? null,
    newestCommit: layout.commits.get(newestCommit) ?? null,
    lastSound: newer(textOnly(sound.at(-1)), standing),
    lastCommitted: newer(textOnly(sound.findLast(({ batch }) => batch <= newestCommit)), keep(past?.lastCommitted)),
    firstV2Batch: lowestV2Batch(past?.firstV2Batch ?? null, offsetBatches, offsetVersions),
    boundary: nextBoundary(past?.boundary ?? null, standing, layout, time),
    drifts: [...(previous?.drifts ?? []), ...drifts.filter((drift) => !knownDrifts.has(driftKey(drift)))].slice(
      -DRIFTS_KEPT,
    ),
  };
}
