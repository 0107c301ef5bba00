import { MEBIBYTE } from "@/lib/shared/units";
import type { Harvest } from "./harvest";
import { messageOf, parseJsonLine } from "./json-line";
import { type LogClock, PREFIX_LENGTH } from "./log-clock";
import { COMPLETION_OPENING, COMPLETION_START, continuedSql, type LoggedQuery, parseCompletion } from "./pinot-query";

const MAX_SQL_LENGTH = MEBIBYTE;
const RECEIVED_OPENING = "SQL query for request ";
const DROPPED_OPENING = "logs were dropped. ";

export const PINOT_OPENINGS = [COMPLETION_OPENING, RECEIVED_OPENING, DROPPED_OPENING];

export interface PinotSettings {
  /** The log does not name its broker. */
  broker: string;
  /** The broker's `pinot.broker.query.log.length`. A query that it cut can still look like whole SQL. */
  queryLogLength?: number;
}

export interface OpenQuery {
  /** Null while passing over SQL that is not counted, such as the copy logged before a query runs. */
  query: LoggedQuery | null;
  prefix: string;
}

/** Reads a broker's query log, where the SQL comes last in a message and may go on for many lines. */
export class PinotReader {
  private readonly origin: Pick<LoggedQuery, "cluster" | "broker">;

  constructor(
    private readonly harvest: Harvest,
    private readonly settings: PinotSettings,
    private readonly clock: LogClock,
    public open: OpenQuery | null,
  ) {
    this.origin = { cluster: harvest.cluster, broker: settings.broker };
  }

  /** Returns whether the line, which has `opening` at `column`, is a message of the query log. */
  read(line: string, column: number, opening: string): boolean {
    if (opening === DROPPED_OPENING) {
      const count = /(\d{1,15}) $/.exec(line.slice(Math.max(column - 16, 0), column));
      this.harvest.counts.droppedQueries += Number(count?.[1] ?? 0);
      return count !== null;
    }
    COMPLETION_START.lastIndex = column;
    const completed = opening === COMPLETION_OPENING && COMPLETION_START.test(line);
    if (!completed && opening !== RECEIVED_OPENING) return false;
    const message = line[column - 1] === '"' ? messageOf(parseJsonLine(line) ?? {}) : undefined;
    const query = completed ? parseCompletion(message ?? line, message ? 0 : column, this.origin) : null;
    if (query) query.time = this.clock.readLine(line, column);
    else if (completed) this.harvest.counts.brokenQueries++;
    this.open = { query, prefix: line.slice(0, Math.min(column, PREFIX_LENGTH)) };
    if (message) this.closeQuery();
    return true;
  }

  /** Takes the lines from `start` on that continue the open query, and returns where the next message begins. */
  readOn(text: string, start: number): number {
    let position = start;
    while (this.open && position < text.length) {
      const end = text.indexOf("\n", position);
      const { query, prefix } = this.open;
      const sql = continuedSql(text.slice(position, end), prefix);
      if (sql === null) this.closeQuery();
      else {
        if (query && query.sql.length <= MAX_SQL_LENGTH) query.sql += `\n${sql}`;
        position = end + 1;
      }
    }
    return position;
  }

  closeQuery(): void {
    const query = this.open?.query;
    this.open = null;
    if (!query) return;
    const { queryLogLength = Infinity } = this.settings;
    if (query.sql.length >= queryLogLength) query.sqlTruncated = true;
    query.sql = query.sql.trimEnd();
    this.harvest.addQuery(query);
  }
}
