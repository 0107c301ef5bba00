import { createReadStream } from "node:fs";
import { addAbortSignal } from "node:stream";
import type { Collector } from "@/lib/collect/common/collector";
import { pause } from "@/lib/collect/common/sender";
import { UserError } from "@/lib/user-error";
import { FollowedFile } from "./follow/followed-file";
import { filesIn, sortInputs, STANDARD_INPUT, type Inputs } from "./follow/inputs";
import type { Positions } from "./follow/positions";
import { logBytes } from "./log-bytes";
import { Outbox } from "./outbox";
import { Harvest } from "./parse/harvest";
import type { LogSettings } from "./parse/log-parser";
import { LogReader } from "./parse/log-reader";
import { describeSize } from "./summary";

/** How long a failure that names no shuffle waits for the line, or the other log, that does. */
const PLACEMENT_PATIENCE_MS = 10_000;
const SAVE_EVERY_MS = 5000;

export interface CollectionSettings extends LogSettings {
  /** Null to neither resume nor remember. */
  positions: Positions | null;
  fromStart?: boolean;
  pollMs: number;
}

/** One run of `collect logs`: reads its inputs, sends what they hold, and saves a position once that has arrived. */
export class LogCollection {
  readonly harvest: Harvest;
  private readonly outbox: Outbox;
  private readonly files = new Map<string, FollowedFile>();
  private readonly problems = new Map<string, string>();
  private savedAt = Date.now();
  private saveFailed = false;

  constructor(
    private readonly collector: Collector,
    private readonly settings: CollectionSettings,
  ) {
    this.harvest = new Harvest(collector.options.cluster);
    this.outbox = new Outbox(this.harvest, (records) => collector.send(records));
  }

  get resumed(): boolean {
    return [...this.files.values()].some((file) => file.resumed);
  }

  /** `onCaughtUp` is called when following begins. */
  async run(paths: string[], onCaughtUp: () => void): Promise<void> {
    const inputs = await sortInputs(paths);
    try {
      for (const path of inputs.streams) await this.attempt(path, () => this.readStream(path));
      if (inputs.files.length + inputs.folders.length > 0) await this.readFiles(inputs, onCaughtUp);
      await this.deliver(0);
    } finally {
      for (const file of this.files.values()) await file.close();
    }
  }

  private async readFiles(inputs: Inputs, onCaughtUp: () => void): Promise<void> {
    const { options, signal } = this.collector;
    await this.pollFiles(inputs);
    if (options.once || signal.aborted) return;
    await this.deliver(PLACEMENT_PATIENCE_MS);
    onCaughtUp();
    while (!signal.aborted) {
      await pause(this.settings.pollMs, signal);
      await this.pollFiles(inputs);
      await this.deliver(PLACEMENT_PATIENCE_MS);
    }
    for (const file of this.files.values()) file.settleLastMessage();
  }

  private async pollFiles({ files, folders }: Inputs): Promise<void> {
    const paths = new Set(files);
    for (const folder of folders) {
      await this.attempt(folder, async () => (await filesIn(folder)).forEach((path) => paths.add(path)));
    }
    // A file that has left its folder is read one last time.
    for (const path of new Set([...paths, ...this.files.keys()])) {
      if (this.collector.signal.aborted) return;
      const file = this.files.get(path) ?? (await this.follow(path));
      await this.attempt(path, () => file.poll());
      const gone = !paths.has(path);
      if (gone || (this.collector.options.once && !this.collector.signal.aborted)) await file.finish();
      if (gone) this.forget(path);
    }
  }

  private async follow(path: string): Promise<FollowedFile> {
    const saved = this.settings.fromStart ? null : ((await this.settings.positions?.load(path)) ?? null);
    const reader = new LogReader(this.harvest, path, this.settings, saved?.memory);
    const file: FollowedFile = new FollowedFile(path, reader, saved, {
      signal: this.collector.signal,
      onNote: (text) => this.collector.note(text),
      onChunk: () => this.afterChunk(path, file.offset, file.size),
    });
    this.files.set(path, file);
    return file;
  }

  private forget(path: string): void {
    this.files.delete(path);
    this.setProblem(path, null);
  }

  /** A pipe can fall quiet for any time, so a timer passes on what it has said so far. */
  private async readStream(path: string): Promise<void> {
    const { signal } = this.collector;
    const source = path === STANDARD_INPUT ? process.stdin : createReadStream(path);
    const reader = new LogReader(this.harvest, nameOf(path), this.settings);
    const chunks = logBytes(addAbortSignal(signal, source));
    let offset = 0;
    try {
      for (let next = chunks.next(); ;) {
        const result = await within(this.settings.pollMs, next);
        if (result?.done) return reader.end();
        if (result) {
          reader.push(result.value);
          await this.afterChunk(nameOf(path), (offset += result.value.length), null);
          next = chunks.next();
        } else {
          if (reader.pendingBytes === 0) reader.parser.settle();
          await this.deliver(PLACEMENT_PATIENCE_MS);
        }
      }
    } finally {
      source.destroy();
      reader.parser.settle();
    }
  }

  private async afterChunk(name: string, offset: number, size: number | null): Promise<void> {
    if (Date.now() - this.savedAt > SAVE_EVERY_MS) await this.deliver(PLACEMENT_PATIENCE_MS);
    else await this.outbox.sendIfFull();
    const share = size ? ` (${Math.min(Math.floor((100 * offset) / size), 100)}%)` : "";
    this.collector.progress(`Read ${describeSize(offset)}${share} of ${name}`);
  }

  private async deliver(patienceMs: number): Promise<void> {
    this.harvest.release(patienceMs);
    await this.outbox.flush();
    this.savedAt = Date.now();
    if (!this.harvest.hasWaiting) await this.savePositions();
  }

  private async savePositions(): Promise<void> {
    try {
      for (const file of this.files.values()) {
        if (file.moved) await this.settings.positions?.save(file.path, file.position);
        file.moved = false;
      }
    } catch (error) {
      const cause = (error as Error).message;
      if (!this.saveFailed)
        this.collector.note(`Cannot save how far the logs were read (${cause}). A restart reads them again.`);
      this.saveFailed = true;
    }
  }

  /** One log that cannot be read does not stop the others. A fault in sending does. */
  private async attempt(path: string, read: () => Promise<void>): Promise<void> {
    try {
      await read();
      this.setProblem(path, null);
    } catch (error) {
      if (error instanceof UserError) throw error;
      const { code, message } = error as NodeJS.ErrnoException;
      const cause = code === "ENOENT" ? "there is no such file" : message;
      if (!this.collector.signal.aborted) this.setProblem(path, `Cannot read ${nameOf(path)}: ${cause}.`);
    }
  }

  private setProblem(path: string, problem: string | null): void {
    if (problem === (this.problems.get(path) ?? null)) return;
    if (problem === null) this.problems.delete(path);
    else this.problems.set(path, problem);
    this.collector.setProblems([...this.problems.values()]);
  }
}

export function nameOf(path: string): string {
  return path === STANDARD_INPUT ? "standard input" : path;
}

/** The promise's value, or null if it takes longer. */
function within<T>(ms: number, promise: Promise<T>): Promise<T | null> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, null);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
