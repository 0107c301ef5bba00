import { soundOffsetFile, versionOf } from "./log-files";
import type { Layout } from "./scan";
import { readSourceLog } from "./source-logs";
import type { BatchText, Boundary } from "./track";

function findBoundary(texts: Map<number, string>): Pick<Boundary, "lastV1" | "firstV2"> | null {
  for (const [batch, text] of [...texts].sort(([a], [b]) => b - a)) {
    const before = texts.get(batch - 1);
    if (before === undefined || versionOf(before) !== 1 || versionOf(text) !== 2) continue;
    if (soundOffsetFile(before) && soundOffsetFile(text)) {
      return { lastV1: { batch: batch - 1, text: before }, firstV2: { batch, text } };
    }
  }
  return null;
}

/** Whether the log still leads through this file: it was neither rolled back past it nor rewritten. */
export function stillStands({ batch, text }: BatchText, layout: Layout): boolean {
  const newest = [...layout.offsets.keys()].at(-1);
  return newest === undefined || (newest >= batch && (layout.offsets.get(batch) ?? text) === text);
}

const newestCommitUpTo = ({ firstV2 }: Boundary, commits: Layout["commits"]): number =>
  Math.min([...commits.keys()].at(-1) ?? -1, firstV2.batch + 1);

function withListings(boundary: Boundary, { commits, sources }: Layout): Boundary {
  const { batch } = boundary.lastV1;
  // Retention removes commits from the old end, so only an older commit proves that this one was never written.
  const [oldestCommit = Infinity] = commits.keys();
  const committed = commits.has(batch) || (oldestCommit < batch ? false : null);
  const lastV1Committed = boundary.lastV1Committed || (committed ?? boundary.lastV1Committed);
  const committedTo = newestCommitUpTo(boundary, commits);
  // Until the upgrade commits, the copying of source logs may still be under way.
  if (committedTo < boundary.firstV2.batch) return { ...boundary, lastV1Committed, committedTo };

  const logs = new Map(boundary.sourceLogs.map((log) => [log.dir, log]));
  for (const [dir, files] of sources) if (files) logs.set(dir, readSourceLog(dir, files, logs.get(dir)));
  return {
    ...boundary,
    lastV1Committed,
    committedTo,
    sourceDirs: [...new Set([...boundary.sourceDirs, ...sources.keys()])],
    sourceLogs: [...logs.values()],
  };
}

/** The upgrade that this scan shows, alone or with the last file `remembered`; otherwise the one already held. */
export function nextBoundary(
  held: Boundary | null,
  remembered: BatchText | null,
  layout: Layout,
  time: number,
): Boundary | null {
  const texts = new Map<number, string>();
  for (const file of [held?.lastV1, held?.firstV2, remembered]) {
    if (file && stillStands(file, layout)) texts.set(file.batch, file.text);
  }
  for (const [batch, text] of layout.offsets) if (text !== null) texts.set(batch, text);

  const found = findBoundary(texts);
  if (!found) return null;
  if (held?.firstV2.batch !== found.firstV2.batch || held.firstV2.text !== found.firstV2.text) {
    return withListings(
      { ...found, seenAt: time, lastV1Committed: null, committedTo: -1, sourceDirs: [], sourceLogs: [] },
      layout,
    );
  }
  if (layout.offsets.has(found.firstV2.batch)) return withListings({ ...held, ...found }, layout);
  // Long after the upgrade, a source's log no longer says what was copied into it.
  return { ...held, committedTo: Math.max(held.committedTo, newestCommitUpTo(held, layout.commits)) };
}
