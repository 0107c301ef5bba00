import { stripVTControlCharacters } from "node:util";

const TERMINAL_PAUSE_MS = 200;
const LOG_PAUSE_MS = 10_000;
const ERASE_LINE = "\r\x1b[K";

/** Talks to the person who runs a collector, on standard error so that `--dry-run` output stays clean. */
export class Reporter {
  private lastProgressAt = Date.now();
  private progressShown = false;

  constructor(private readonly stream: NodeJS.WriteStream = process.stderr) {}

  note(text: string): void {
    this.clear();
    this.stream.write(`${printable(text)}\n`);
  }

  /** Cheap to call often: a terminal gets one line that updates, anything else a line now and then. */
  progress(text: string): void {
    const now = Date.now();
    if (now - this.lastProgressAt < (this.stream.isTTY ? TERMINAL_PAUSE_MS : LOG_PAUSE_MS)) return;
    this.lastProgressAt = now;
    if (!this.stream.isTTY) return this.note(text);
    this.stream.write(ERASE_LINE + printable(text).slice(0, this.stream.columns - 1));
    this.progressShown = true;
  }

  clear(): void {
    if (this.progressShown) this.stream.write(ERASE_LINE);
    this.progressShown = false;
  }
}

/** Messages quote logs and remote replies, which must not be able to drive the terminal. */
function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n]/gu, " ");
}
