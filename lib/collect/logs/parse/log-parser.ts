import { appIdFromYarn, appIdInPath, appInEvent, type Application } from "./application";
import { escapeRegExp, FACT_OPENINGS, factAt, type Fact } from "./celeborn-facts";
import { CelebornReader, type Entry, type OpenEntry } from "./celeborn-reader";
import { ContainerLog } from "./container-log";
import type { Harvest } from "./harvest";
import { parseJsonLine } from "./json-line";
import { LogClock, PREFIX_LENGTH } from "./log-clock";
import { PINOT_OPENINGS, PinotReader, type OpenQuery, type PinotSettings } from "./pinot-reader";
import { taskInEvent, taskInText } from "./spark-task";

export interface LogSettings extends PinotSettings {
  /** The zone of times that name none. */
  timeZone: string;
  /** For a log that does not name its application. */
  appId?: string;
}

/** What a parser needs to go on from the middle of a log. */
export interface ParserMemory {
  app: Application;
  time?: number;
  entry: OpenEntry | null;
  query: OpenQuery | null;
  unfinishedLine: string;
}

const EVENT_LOG_START = "SparkListenerApplicationStart";
const APP_ID_LINES = new Map([
  ["Container: container_", appIdFromYarn],
  ["ApplicationAttemptId: ", appIdFromYarn],
  ["Submitted application application_", appIdInPath],
  ["Logging events to ", appIdInPath],
]);

/** One search for all of these passes over the many lines that hold none, without ever splitting the text into lines. */
const OPENINGS = new RegExp(
  [...FACT_OPENINGS, ...PINOT_OPENINGS, ...APP_ID_LINES.keys(), EVENT_LOG_START].map(escapeRegExp).join("|"),
  "g",
);

/** The first line of an entry. A timestamp would not tell, since kubectl puts one on every line of a stack trace. */
const ENTRY_START =
  /\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b|\{"|Lost task |Exception in task |Failed to fill buffer /;

/** Reads one log of any supported kind, a run of whole lines at a time, and hands what it finds to a harvest. */
export class LogParser {
  private readonly clock: LogClock;
  private readonly celeborn: CelebornReader;
  private readonly pinot: PinotReader;
  private readonly container: ContainerLog;
  /** The first line of the current entry. It is parsed only if a failure turns up under it. */
  private entryStart: { line: string; entry?: Entry } = { line: "" };
  /** Where in the current text the search for first lines has got to. */
  private searchedTo = 0;

  constructor(
    private readonly harvest: Harvest,
    path: string,
    settings: LogSettings,
    memory?: ParserMemory,
  ) {
    const app = memory?.app ?? { id: settings.appId ?? appIdInPath(path), shuffles: {} };
    this.clock = new LogClock(settings.timeZone, memory?.time);
    this.celeborn = new CelebornReader(
      harvest,
      path.replace(/^.*[\\/]/s, "").slice(0, 200),
      app,
      memory?.entry ?? null,
    );
    this.pinot = new PinotReader(harvest, settings, this.clock, memory?.query ?? null);
    this.container = new ContainerLog(memory?.unfinishedLine);
  }

  get memory(): ParserMemory {
    const { app, entry } = this.celeborn;
    return { app, entry, time: this.clock.latest, query: this.pinot.open, unfinishedLine: this.container.unfinished };
  }

  /** `lines` must end with a line break. */
  push(lines: string): void {
    const text = this.container.unwrap(plain(lines));
    let line = { start: 0, end: -1, text: "" };
    this.searchedTo = OPENINGS.lastIndex = this.pinot.readOn(text, 0);
    for (let match; (match = OPENINGS.exec(text));) {
      if (match.index > line.end) {
        const start = text.lastIndexOf("\n", match.index) + 1;
        const end = text.indexOf("\n", match.index);
        line = { start, end, text: text.slice(start, end) };
      }
      const [opening] = match;
      const column = match.index - line.start;
      const fact = factAt(line.text, column, opening);
      if (fact) {
        this.addFact(fact, text, line.end, line.text, column);
        OPENINGS.lastIndex = match.index + fact.text.length;
      } else if (this.pinot.read(line.text, column, opening)) {
        // SQL is the user's text, and nothing in it is a message.
        this.searchedTo = OPENINGS.lastIndex = this.pinot.readOn(text, line.end + 1);
      } else if (this.readApplication(line.text, column, opening)) {
        OPENINGS.lastIndex = line.end;
      }
    }
    this.findEntryStart(text, text.length - 1);
    this.harvest.zoneAssumed ||= this.clock.zoneAssumed;
  }

  /** Ends the current message: the log is over, or has been quiet for long enough. */
  settle(): void {
    this.celeborn.closeEntry();
    this.pinot.closeQuery();
  }

  private addFact(fact: Fact, text: string, lineEnd: number, line: string, column: number): void {
    if (CelebornReader.needsEntry(fact)) {
      this.findEntryStart(text, lineEnd);
      this.entryStart.entry ??= this.describeEntry(this.entryStart.line || line.slice(0, column));
      this.celeborn.addToEntry(fact, this.entryStart.entry);
    } else {
      this.celeborn.closeEntry();
      this.celeborn.addMessage(fact, () => this.clock.readLine(line, column));
    }
  }

  /** Looks back from the line that ends at `lineEnd`, over lines that it has not looked at yet. */
  private findEntryStart(text: string, lineEnd: number): void {
    for (let end = lineEnd; end > this.searchedTo;) {
      const start = text.lastIndexOf("\n", end - 1) + 1;
      if (ENTRY_START.test(text.slice(start, Math.min(end, start + PREFIX_LENGTH)))) {
        this.celeborn.closeEntry();
        this.entryStart = { line: text.slice(start, end) };
        break;
      }
      end = start - 1;
    }
    this.searchedTo = Math.max(this.searchedTo, lineEnd + 1);
  }

  private describeEntry(line: string): Entry {
    const json = line.includes('"Event":') ? parseJsonLine(line) : null;
    return { time: this.clock.readLine(line, line.length), ...((json && taskInEvent(json)) ?? taskInText(line)) };
  }

  private readApplication(line: string, column: number, opening: string): boolean {
    const idIn = APP_ID_LINES.get(opening);
    if (!idIn && opening !== EVENT_LOG_START) return false;
    this.celeborn.closeEntry();
    if (idIn) this.celeborn.nameApplication(idIn(line.slice(column)));
    else this.celeborn.app = appInEvent(parseJsonLine(line) ?? {}) ?? this.celeborn.app;
    return true;
  }
}

/** Without a byte order mark, carriage returns and the colours of a terminal. */
function plain(lines: string): string {
  const text = lines.replace(/^\uFEFF/, "");
  const unix = text.includes("\r") ? text.replace(/\r\r?\n?/g, "\n") : text;
  return unix.includes("\x1b") ? unix.replace(/\x1b\[[\d;]{0,20}[mK]/g, "") : unix;
}
