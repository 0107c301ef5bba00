import { soundOffsetFile } from "./log-files";
import { DELTA_VERSION_START, type Position, positionOf } from "./offsets";
import { directoriesOf } from "./source-logs";
import type { Track } from "./track";

/** How a new checkpoint can pick up where this one stopped. */
export interface FreshStart {
  option: { name: string; value: string } | null;
  note: string;
}

export interface Source {
  /** The V2 key, or the V1 line number. */
  key: string;
  kind: Position["kind"] | null;
  /** The topics, table or path that it reads, where the checkpoint tells. */
  reads: string | null;
  offset: string | null;
  suggestedName: string;
  freshStart: FreshStart;
}

/** Drops what names one file or one partition rather than the source: `part-0.json`, `day=3`, `2026`. */
function inputDirectory(inputRoot: string): string {
  const segments = inputRoot.split("/");
  const last = segments.findLastIndex((segment) => /^[^.=]*[a-z][^.=]*$/i.test(segment) && !segment.endsWith(":"));
  return last < 0 ? inputRoot : segments.slice(0, last + 1).join("/");
}

function identify(position: Position | null, inputRoot: string | null): { reads: string | null; stem: string } {
  if (position?.kind === "kafka") return { reads: position.topics.join(", "), stem: position.topics[0] ?? "" };
  if (position?.kind === "delta") return { reads: position.tableId, stem: `delta_${position.tableId.slice(0, 8)}` };
  if (!inputRoot) return { reads: null, stem: position?.kind === "rate" ? "rate" : "" };
  const directory = inputDirectory(inputRoot);
  return { reads: directory, stem: directory.split("/").at(-1) ?? "" };
}

function freshStart(committed: string | null): FreshStart {
  if (committed === null)
    return { option: null, note: "It has committed nothing, so its usual starting point is right." };
  const position = positionOf(committed);
  if (position.kind === "kafka") {
    return {
      option: { name: "startingOffsets", value: committed },
      note: "Starts exactly after the last committed batch.",
    };
  }
  if (position.kind === "delta") {
    if (position.inSnapshot)
      return { option: null, note: "It is still reading the table's first snapshot. Let it finish first." };
    const note =
      position.index === DELTA_VERSION_START
        ? "Starts exactly after the last committed batch."
        : "It stopped inside this version, so part of the version is read twice.";
    return { option: { name: "startingVersion", value: String(position.version) }, note };
  }
  if (position.kind === "file") {
    return {
      option: null,
      note: "A file source reads its whole directory again. Move the processed files away first.",
    };
  }
  return { option: null, note: "This source has no known option for a starting offset." };
}

/** The sources of the newest sound offset file, with what can be told about each. */
export function sourcesOf(track: Track | null): Source[] {
  const file = soundOffsetFile(track?.lastSound?.text);
  if (!track || !file) return [];
  const committed = soundOffsetFile(track.lastCommitted?.text);
  const dirs =
    file.version === 1 ? directoriesOf([...file.offsets.values()], track.sourceDirs) : [...file.offsets.keys()];
  const inputRoots = new Map(track.sourceLogs.map(({ dir, inputRoot }) => [dir, inputRoot]));
  const taken = new Set<string>();

  return [...file.offsets].map(([key, offset], line) => {
    const position = offset === null ? null : positionOf(offset);
    const { reads, stem } = identify(position, inputRoots.get(dirs[line] ?? key) ?? null);
    const name = file.keying === "named" ? key : stem.replace(/\W+/g, "_") || `source_${line}`;
    const suggestedName = taken.has(name) ? `${name}_${line}` : name;
    taken.add(suggestedName);
    const isCommitUnread = !committed && track.commitBatches.length > 0;
    return {
      key,
      kind: position?.kind ?? null,
      reads,
      offset,
      suggestedName,
      freshStart: isCommitUnread
        ? { option: null, note: "The last committed offset file has not been read." }
        : freshStart(committed?.offsets.get(key) ?? null),
    };
  });
}

/** The lines that a plan names. After an upgrade they are still those of the last V1 batch. */
export function planLinesOf(track: Track | null): Source[] {
  if (!track?.boundary) return sourcesOf(track);
  const { lastV1, sourceLogs } = track.boundary;
  return sourcesOf({ ...track, lastSound: lastV1, lastCommitted: lastV1, sourceLogs });
}
