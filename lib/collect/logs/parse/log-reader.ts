import { MEBIBYTE } from "@/lib/shared/units";
import type { Harvest } from "./harvest";
import { LogParser, type LogSettings, type ParserMemory } from "./log-parser";

export const MAX_LINE_BYTES = 4 * MEBIBYTE;
const NEWLINE = 0x0a;

/** Takes a log's bytes in pieces of any size. Of a line over the limit, only the beginning is read. */
export class LogReader {
  readonly parser: LogParser;
  /** The bytes of the last line, while it has no line break yet. */
  pendingBytes = 0;
  private pending: Buffer[] = [];
  private skipping = false;

  constructor(
    private readonly harvest: Harvest,
    path: string,
    settings: LogSettings,
    memory?: ParserMemory,
  ) {
    this.parser = new LogParser(harvest, path, settings, memory);
  }

  push(chunk: Buffer): void {
    this.harvest.counts.bytes += chunk.length;
    const firstEnd = chunk.indexOf(NEWLINE) + 1;
    const lastEnd = chunk.lastIndexOf(NEWLINE) + 1;
    if (firstEnd > 0) this.finishLine(chunk.subarray(0, firstEnd));
    if (lastEnd > firstEnd) this.parser.push(chunk.toString("utf8", firstEnd, lastEnd));
    if (this.skipping || lastEnd === chunk.length) return;
    this.pending.push(chunk.subarray(lastEnd));
    this.pendingBytes += chunk.length - lastEnd;
    if (this.pendingBytes > MAX_LINE_BYTES) {
      this.finishLine(Buffer.of(NEWLINE));
      this.harvest.counts.overlongLines++;
      this.skipping = true;
    }
  }

  /** The log is over, or goes on in another file. */
  end(): void {
    if (this.pendingBytes > 0 || this.skipping) this.finishLine(Buffer.of(NEWLINE));
    this.parser.settle();
  }

  /** For a log that broke off: half a query can still look like SQL. */
  dropUnfinishedLine(): void {
    this.pending = [];
    this.pendingBytes = 0;
  }

  private finishLine(rest: Buffer): void {
    if (!this.skipping) this.parser.push(Buffer.concat([...this.pending, rest]).toString());
    this.skipping = false;
    this.dropUnfinishedLine();
  }
}
