import { timestampsIn } from "./log-clock";

export interface LoggedQuery {
  type: "routing.query";
  cluster: string;
  broker: string;
  time?: number;
  requestId: string;
  table?: string;
  engine: "singleStage" | "multiStage";
  timeMs: number;
  numSegmentsQueried: number;
  numSegmentsProcessed: number;
  numSegmentsUnavailable?: number;
  partial?: true;
  rowFiltersApplied?: true;
  sqlTruncated?: true;
  sql: string;
}

export const COMPLETION_OPENING = "requestId=";

/** Tells a completion from other uses of `requestId=`. */
export const COMPLETION_START = /requestId=-?\d{1,19},table=/y;

const OTHER_FIELDS = String.raw`(?:\w{1,60}=[^,]{0,100},){0,9}?`;

/**
 * The fields that every release from 1.2 writes in this order. The list cannot be split on commas, which also occur
 * in a multi-stage query's table list, in `serverStats` and in the SQL.
 */
const COMPLETION = new RegExp(
  String.raw`requestId=(-?\d+),table=(\[[^\]]*\]|[^,]*),${OTHER_FIELDS}timeMs=(\d+),${OTHER_FIELDS}` +
    String.raw`segments\([^)]*\):(\d+)/(\d+)/\d+/\d+/\d+/\d+/(\d+),${OTHER_FIELDS}` +
    String.raw`servers=(\d+)/(\d+),${OTHER_FIELDS}exceptions=(\d+)`,
  "y",
);
const QUERY_FIELD = "query=";

type Origin = Pick<LoggedQuery, "cluster" | "broker">;

/** Reads the completion that starts at `index` of a line. The SQL is as much of it as the line holds. */
export function parseCompletion(line: string, index: number, { cluster, broker }: Origin): LoggedQuery | null {
  COMPLETION.lastIndex = index;
  const match = COMPLETION.exec(line);
  const queryAt = match ? line.indexOf(QUERY_FIELD, COMPLETION.lastIndex) : -1;
  if (!match || queryAt < 0) return null;
  const [, requestId, table, timeMs, queried, processed, unavailable, responded, asked, exceptions] = match;
  const laterFields = line.slice(COMPLETION.lastIndex, queryAt);
  // Before 1.4, a list of tables is the only sign of the multi-stage engine.
  const tableList = table.startsWith("[");
  return {
    type: "routing.query",
    cluster,
    broker,
    time: undefined,
    requestId,
    table: (tableList ? table.slice(1, -1).split(",")[0] : table) || undefined,
    engine: tableList || laterFields.includes("Engine=multiStage") ? "multiStage" : "singleStage",
    timeMs: Number(timeMs),
    numSegmentsQueried: Number(queried),
    numSegmentsProcessed: Number(processed),
    numSegmentsUnavailable: Number(unavailable) || undefined,
    partial: responded !== asked || exceptions !== "0" || undefined,
    rowFiltersApplied: laterFields.includes("FiltersApplied=true") || undefined,
    sqlTruncated: undefined,
    sql: line.slice(queryAt + QUERY_FIELD.length),
  };
}

const SHIPPED_LAYOUT = /^\d{4}\/\d\d\/\d\d /;
/** A time of day outside quotes and comments, which no SQL holds. */
const LOGGED_TIME = /^(?:(?!--\s|\/\*)[^']){0,160}?\d\d:\d\d:\d\d/;
const LOGGED_WITHOUT_TIME = new RegExp(
  "^(?:" +
    [
      String.raw`[^']{0,200}?(?:requestId=-?\d+,table=|SQL query for request \d|\d logs were dropped\.|Broker Response: )`,
      String.raw`\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)[\]:]? +(?!(?:AS|FROM|AND|OR|IS|IN|LIKE) )[\w[]`,
      String.raw`\{"|\[\d[\d.]*s\]|==> |End of LogType:`,
    ].join("|") +
    ")",
);
const CONTAINER_TIME = /^\S+T\S+(?:Z|[+-]\d\d:\d\d) $/;

/**
 * The SQL on a line that follows a query's, or null if the line begins another message. `prefix` is what came before
 * the query's own message.
 */
export function continuedSql(line: string, prefix: string): string | null {
  if (SHIPPED_LAYOUT.test(line)) return null;
  const rest = line.slice(lengthOfLike(wrapperOf(prefix), line));
  return LOGGED_TIME.test(rest) || LOGGED_WITHOUT_TIME.test(rest) ? null : rest;
}

/** What kubectl, Docker Compose or syslog put before the logger's output, and so before each line of the SQL too. */
function wrapperOf(prefix: string): string {
  const stamp = timestampsIn(prefix).at(-1);
  return !stamp || CONTAINER_TIME.test(prefix.slice(stamp.index)) ? prefix : prefix.slice(0, stamp.index);
}

/** How much of `line` repeats `wrapper`, numbers aside: all of it, or 0. */
function lengthOfLike(wrapper: string, line: string): number {
  let position = 0;
  for (let index = 0; index < wrapper.length;) {
    if (isDigit(wrapper[index]) && isDigit(line[position])) {
      while (isDigit(wrapper[index])) index++;
      while (isDigit(line[position])) position++;
    } else if (wrapper[index++] !== line[position++]) return 0;
  }
  return position;
}

function isDigit(character: string | undefined): boolean {
  return character !== undefined && character >= "0" && character <= "9";
}
