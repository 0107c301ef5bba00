import type { Stats } from "node:fs";
import { open, stat, type FileHandle } from "node:fs/promises";
import { pause } from "@/lib/collect/common/sender";
import { UnreadableLog } from "../log-bytes";
import type { LogReader } from "../parse/log-reader";
import {
  bytesBefore,
  bytesFrom,
  holdsMark,
  isPacked,
  MARK_BYTES,
  markAfter,
  rotatedCopies,
  withFile,
  type Mark,
} from "./log-file";
import type { Position } from "./positions";

/** A last line with no line break is whole once its file has been left alone this long. */
const QUIET_MS = 1000;
/** File systems round times, and compressing a file may round them again. */
const CLOCK_SLACK_MS = 2000;

export interface FileEvents {
  /** Awaited after each piece, so that a slow server slows the reading. */
  onChunk: () => Promise<void>;
  onNote: (text: string) => void;
  signal: AbortSignal;
}

/** One path, read as it grows and as rotation puts new files in its place. */
export class FollowedFile {
  offset = 0;
  /** Of the unpacked log, where that is known. */
  size: number | null = null;
  /** Whether the position has moved since it was last saved. */
  moved = false;
  resumed = false;
  private file: FileHandle | null = null;
  private lastSeen: Stats | null = null;
  private failure: UnreadableLog | null = null;
  private modifiedAt = 0;
  private lastLineBytes = 0;
  private bytesBefore: Buffer = Buffer.alloc(0);

  constructor(
    readonly path: string,
    private readonly reader: LogReader,
    private saved: Position | null,
    private readonly events: FileEvents,
  ) {}

  get position(): Position {
    const pendingBytes = this.reader.pendingBytes || this.lastLineBytes;
    return { mark: this.mark, pendingBytes, modifiedAt: this.modifiedAt, memory: this.reader.parser.memory };
  }

  /** Reads whatever is new. */
  async poll(): Promise<void> {
    if (this.file) {
      const [atPath, held] = await Promise.all([stat(this.path).catch(() => null), this.file.stat()]);
      // A writer keeps to its renamed file until it has begun the new one.
      const replaced = atPath !== null && atPath.size > 0 && (atPath.ino !== held.ino || atPath.dev !== held.dev);
      if (held.size !== this.lastSeen?.size || held.mtimeMs !== this.lastSeen.mtimeMs) await this.readOn(this.file);
      else if (!replaced && this.failure) throw this.failure;
      else this.settleLastMessage();
      if (!replaced) return;
      await this.close();
      await this.readRotatedCopies({ mark: this.mark, pendingBytes: 0, modifiedAt: this.modifiedAt }, false);
    }
    this.file = await open(this.path);
    await this.readOn(this.file);
  }

  /** Reads a last line that has no line break, unless it is still being written. A later run reads it again. */
  async finish(): Promise<void> {
    const { pendingBytes } = this.reader;
    if (pendingBytes > 0) await pause(Math.min(this.modifiedAt + QUIET_MS - Date.now(), QUIET_MS));
    const growing = (await this.file?.stat())?.size !== this.lastSeen?.size;
    if (this.failure) this.reader.dropUnfinishedLine();
    if (!growing || pendingBytes === 0) this.reader.end();
    this.lastLineBytes = pendingBytes;
    await this.close();
  }

  /** The last message of a log that is read to its end is whole, unless its last line is not. */
  settleLastMessage(): void {
    const { entry, query } = this.reader.parser.memory;
    if (this.lastSeen === null || this.reader.pendingBytes > 0 || (!entry && !query)) return;
    this.reader.parser.settle();
    this.moved = true;
  }

  async close(): Promise<void> {
    await this.file?.close();
    this.file = null;
  }

  private get mark(): Mark {
    return markAfter(this.offset, this.bytesBefore);
  }

  private async readOn(file: FileHandle): Promise<void> {
    this.failure = null;
    try {
      await this.resumeAndRead(file);
    } catch (error) {
      // Damage stays until the file changes. Any other fault may pass, so the next poll tries again.
      if (error instanceof UnreadableLog) this.failure = error;
      else this.lastSeen = null;
      throw error;
    }
  }

  private async resumeAndRead(file: FileHandle): Promise<void> {
    const stats = (this.lastSeen = await file.stat());
    const from = this.saved ?? { mark: this.mark, pendingBytes: 0, modifiedAt: this.modifiedAt };
    if (await holdsMark(file, from.mark)) {
      this.resumed ||= this.saved !== null && from.mark.offset > 0;
      await this.seek(file, from.mark.offset - from.pendingBytes);
    } else await this.readRotatedCopies(from, true);
    this.saved = null;
    this.size = (await isPacked(file)) ? null : stats.size;
    this.modifiedAt = stats.mtimeMs;
    await this.read(file);
  }

  private async readRotatedCopies(from: Omit<Position, "memory">, expected: boolean): Promise<void> {
    const copies =
      from.mark.offset > 0 ? await rotatedCopies(this.path, from.mark, from.modifiedAt - CLOCK_SLACK_MS) : [];
    if (expected && copies.length === 0) {
      this.events.onNote(`${this.path} was replaced, and no rotated copy lies beside it. Reading it from its start.`);
    }
    this.size = null;
    for (const [index, copy] of copies.entries()) {
      await this.readCopy(copy, index === 0 ? from.mark.offset - from.pendingBytes : 0);
    }
    this.reader.end();
    this.offset = 0;
    this.bytesBefore = Buffer.alloc(0);
  }

  private async readCopy(path: string, offset: number): Promise<void> {
    try {
      await withFile(path, async (file) => {
        await this.seek(file, offset);
        await this.read(file);
      });
      this.reader.end();
    } catch (error) {
      // A damaged copy must not hold up the live file for good.
      if (!(error instanceof UnreadableLog)) throw error;
      this.events.onNote(`Cannot read all of ${path}: ${error.message}.`);
      this.reader.dropUnfinishedLine();
    }
  }

  private async seek(file: FileHandle, offset: number): Promise<void> {
    if (offset === this.offset) return;
    this.bytesBefore = await bytesBefore(file, offset);
    this.offset = offset;
  }

  private async read(file: FileHandle): Promise<void> {
    for await (const chunk of bytesFrom(file, this.offset)) {
      this.reader.push(chunk);
      this.offset += chunk.length;
      this.bytesBefore = Buffer.concat([this.bytesBefore, chunk.subarray(-MARK_BYTES)]).subarray(-MARK_BYTES);
      this.moved = true;
      await this.events.onChunk();
      this.events.signal.throwIfAborted();
    }
  }
}
