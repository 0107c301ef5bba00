import { createHash } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { ParserMemory } from "../parse/log-parser";
import type { Mark } from "./log-file";

/** Part of every key, so that a release which changes what is saved starts afresh. */
const FORMAT = 1;

export interface Position {
  mark: Mark;
  /** How far before the mark the unfinished last line begins. */
  pendingBytes: number;
  /** The file's modification time then. No rotated copy that holds the mark can be older. */
  modifiedAt: number;
  memory: ParserMemory;
}

/** Where reading stopped: one small file for each log, so that collectors on one host never share one. */
export class Positions {
  /** `scope` is whatever changes the records or their destination. Under another scope, a log is read anew. */
  constructor(
    private readonly folder: string,
    private readonly scope: unknown,
  ) {}

  /** Null means reading from the start, which is always safe. */
  async load(log: string): Promise<Position | null> {
    try {
      return JSON.parse(await readFile(this.fileFor(log), "utf8"));
    } catch {
      return null;
    }
  }

  async save(log: string, position: Position): Promise<void> {
    const file = this.fileFor(log);
    const draft = `${file}.${process.pid}`;
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFile(draft, JSON.stringify(position), { mode: 0o600 });
    await rename(draft, file);
  }

  private fileFor(log: string): string {
    const key = JSON.stringify([FORMAT, this.scope, resolve(log)]);
    return join(this.folder, `${createHash("sha256").update(key).digest("hex").slice(0, 32)}.json`);
  }
}
