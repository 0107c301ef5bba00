import { MAX_FILE_BYTES } from "@/lib/migration/limits";
import { versionOf } from "@/lib/migration/rules/log-files";
import { batchNumberOf, type Files } from "@/lib/migration/rules/scan";
import { type Entry, joinPath, type Storage } from "./storage";

export interface ReadOptions {
  /** How many of the newest offset files to read at most. */
  depth: number;
  /** The newest batch of the previous scan. Files before it need no second reading. */
  since?: number;
  withSourceLogs: boolean;
}

const SOURCE_LOG_SAMPLE_BYTES = 16 * 1024;
const ATTEMPTS = 3;

export function looksLikeCheckpoint(entries: Entry[]): boolean {
  const has = (name: string, isDirectory: boolean): boolean =>
    entries.some((entry) => entry.name === name && entry.isDirectory === isDirectory);
  return has("offsets", true) && (has("metadata", false) || has("commits", true));
}

/** One pass over one checkpoint, which fills `files`. */
class Reading {
  readonly files: Files = {};

  constructor(
    private readonly storage: Storage,
    private readonly root: string,
  ) {}

  async list(path: string): Promise<Entry[]> {
    return (await this.storage.list(joinPath(this.root, path))) ?? [];
  }

  /** A file that has gone since it was listed, or is too large, stays unread. */
  async read(path: string): Promise<string | null> {
    if (typeof this.files[path] === "string") return this.files[path];
    const bytes = await this.storage.read(joinPath(this.root, path), MAX_FILE_BYTES + 1);
    return (this.files[path] = bytes && bytes.length <= MAX_FILE_BYTES ? bytes.toString() : null);
  }

  async listBatches(log: string): Promise<number[]> {
    const batches = (await this.list(log)).flatMap(({ name, isDirectory }) =>
      isDirectory ? [] : (batchNumberOf(name) ?? []),
    );
    for (const batch of batches) this.files[`${log}/${batch}`] = null;
    return batches.sort((a, b) => a - b);
  }

  async listDirectories(path: string): Promise<string[]> {
    const directories = (await this.list(path))
      .filter(({ isDirectory }) => isDirectory)
      .map(({ name }) => `${path}/${name}`);
    for (const directory of directories) this.files[`${directory}/`] = null;
    return directories;
  }

  async versionAt(batch: number | undefined): Promise<number | null> {
    return batch === undefined ? null : versionOf((await this.read(`offsets/${batch}`)) ?? "");
  }

  /** Reads the two files on either side of an upgrade by bisection. Says whether the log holds one. */
  async readBoundary(batches: number[]): Promise<boolean> {
    if ((await this.versionAt(batches.at(-1))) !== 2) return false;
    let [lastV1, firstV2] = [-1, batches.length - 1];
    // Retention eats the log from its old end, so a file that is gone counts as V1.
    if ((await this.versionAt(batches[0])) !== 2) lastV1 = 0;
    while (lastV1 >= 0 && firstV2 - lastV1 > 1) {
      const middle = (lastV1 + firstV2) >> 1;
      if ((await this.versionAt(batches[middle])) === 2) firstV2 = middle;
      else lastV1 = middle;
    }
    return lastV1 >= 0;
  }

  /** Lists a source's log from its newest compact file on, and samples one entry to learn what the source reads. */
  async readSourceLog(directory: string): Promise<void> {
    const entries = (await this.list(directory))
      .flatMap(({ name }) => {
        const entry = batchNumberOf(name.replace(/\.compact$/, ""));
        return entry === null ? [] : [{ entry, path: `${directory}/${name}` }];
      })
      .sort((a, b) => a.entry - b.entry);
    const current = entries.slice(
      Math.max(
        0,
        entries.findLastIndex(({ path }) => path.endsWith(".compact")),
      ),
    );
    // A directory's own entry shows that it was looked into, even if it is empty.
    this.files[`${directory}/.`] = null;
    for (const { path } of current) this.files[path] = null;
    const sample = current.at(-1)?.path;
    if (!sample) return;
    const bytes = await this.storage.read(joinPath(this.root, sample), SOURCE_LOG_SAMPLE_BYTES);
    this.files[sample] = bytes?.toString() ?? null;
  }
}

async function readOnce(
  storage: Storage,
  root: string,
  options: ReadOptions,
): Promise<{ files: Files; isWhole: boolean }> {
  const reading = new Reading(storage, root);
  const top = new Set((await reading.list("")).map(({ name }) => name));
  // In the other order, a running query could show a commit ahead of its offset file.
  const commits = await reading.listBatches("commits");
  const offsets = await reading.listBatches("offsets");
  const lastCommit = commits.at(-1);

  const essential = [
    ...offsets.slice(-2).map((batch) => `offsets/${batch}`),
    ...commits.slice(-1).map((batch) => `commits/${batch}`),
  ];
  const texts = await Promise.all(essential.map((path) => reading.read(path)));
  // The upgrade batch may be the oldest file left, with the last V1 batch known from the previous scan.
  const followsLastScan = options.since !== undefined && offsets[0] === options.since + 1;
  const holdsUpgrade = (await reading.readBoundary(offsets)) || followsLastScan;
  const unseen = offsets.slice(-options.depth).filter((batch) => batch > (options.since ?? -1));
  for (const batch of unseen) await reading.read(`offsets/${batch}`);
  if (lastCommit !== undefined && offsets.includes(lastCommit)) await reading.read(`offsets/${lastCommit}`);

  if (top.has("metadata")) await reading.read("metadata");
  if (top.has("state")) await reading.listDirectories("state");
  const sources = top.has("sources") ? await reading.listDirectories("sources") : [];
  if (options.withSourceLogs || holdsUpgrade) for (const directory of sources) await reading.readSourceLog(directory);
  return { files: reading.files, isWhole: !texts.includes(null) };
}

/** Reads what the rules need of the checkpoint at `root`, and only lists the rest. */
export async function readCheckpoint(storage: Storage, root: string, options: ReadOptions): Promise<Files> {
  for (let attempt = 1; ; attempt++) {
    // A fast query with a short retention can delete the newest files between the listing and the read.
    const { files, isWhole } = await readOnce(storage, root, options);
    if (isWhole || attempt === ATTEMPTS) return files;
  }
}
