import { expect, test } from "vitest";
import { brokerCases, brokerLog, queryLine, read } from "./log-samples";

test("reads the completions of every release", () => {
  const { records, harvest } = read(brokerLog);
  const completed = brokerCases.filter(({ kind }) => kind === "completed");
  expect(records).toEqual(
    completed.map((entry, index) => ({
      type: "routing.query",
      cluster: "east",
      broker: "b1",
      // A line with no prefix takes the time of the one before.
      time: Date.parse(`${entry.timestamp ?? completed[index - 1].timestamp} UTC`),
      requestId: entry.requestId,
      table: entry.tables[0],
      engine: entry.engine,
      timeMs: entry.timeMs,
      numSegmentsQueried: entry.segments.queried,
      numSegmentsProcessed: entry.segments.processed,
      numSegmentsUnavailable: entry.segments.unavailable || undefined,
      partial: entry.exceptions > 0 || undefined,
      sql: entry.query,
    })),
  );
  expect(harvest.counts).toMatchObject({ droppedQueries: 37, brokenQueries: 0 });
});

test("marks a query as cut when it reaches the broker's log length", () => {
  const { records } = read(queryLine(1, "SELECT 1 FROM t WHERE ts < 17") + queryLine(2), { queryLogLength: 29 });
  expect(records.map(({ sqlTruncated }) => sqlTruncated)).toEqual([true, undefined]);
});

test("keeps times, comments and log-like words in SQL", () => {
  const sql = [
    "SELECT level AS",
    "ERROR FROM t -- made at 09:00:00",
    "/* 2026/03/10 09:00:00 */",
    "",
    "WHERE ts > '2026-03-10 09:00:00'",
    "  AND note = 'Checksum not equal! expected: 1, actual: 2. requestId=5,table=x'",
  ].join("\n");
  const received = `2026/03/10 09:00:01.100 INFO [QueryLogger] [t] SQL query for request 1: ${sql}\n`;
  expect(read(received + queryLine(1, sql)).records).toMatchObject([{ sql }]);
});

test.each([
  "09:00:02.000 INFO other message",
  "WARN  [main] other message",
  "[12.345s][info][gc] Pause Young",
  "End of LogType:stdout",
  "[prod] 2026-03-10 09:00:02,000 other message",
])("the SQL ends before %j", (next) => {
  expect(read(`${queryLine(1)}${next}\n\tat a.Frame\n`).records).toMatchObject([{ sql: "SELECT 1 FROM orders" }]);
});

test("reads Log4j's JSON layouts", () => {
  const message = queryLine(1, 'SELECT "a"\nFROM t', "").trim();
  const lines = [
    { instant: { epochSecond: 1773133201, nanoOfSecond: 104e6 }, message, endOfBatch: false },
    { message, "@timestamp": "2026-03-10T10:00:01.104+01:00" },
  ];
  const expected = { sql: 'SELECT "a"\nFROM t', time: 1773133201104 };
  expect(read(lines.map((line) => `${JSON.stringify(line)}\n`).join("")).records).toMatchObject([expected, expected]);
});

test("counts a line that breaks off, and goes on", () => {
  const { records, harvest } = read(`${queryLine(1).slice(0, 200)}\n${queryLine(2)}`);
  expect([records.map(({ requestId }) => requestId), harvest.counts.brokenQueries]).toEqual([["2"], 1]);
});

test.each([
  ["2026/03/10 09:00:01.104 ", "Asia/Kolkata", "2026-03-10T03:30:01.104Z"],
  ["26/03/10 09:00:01 ", "UTC-5", "2026-03-10T14:00:01.000Z"],
  ["10 Mar 2026 09:00:01,104 ", "UTC", "2026-03-10T09:00:01.104Z"],
  ["[2026-03-10 09:00:01.104 -0700] ", "Asia/Tokyo", "2026-03-10T16:00:01.104Z"],
  ["2026-03-10T08:00:01.300123456Z 2026/03/10 09:00:01.104 ", "Asia/Tokyo", "2026-03-10T08:00:01.104Z"],
])("reads the time in %j with the zone %s", (prefix, timeZone, expected) => {
  expect(read(queryLine(1, "x", prefix), { timeZone }).records[0].time).toBe(Date.parse(expected));
});

test("time runs forward through the hour that comes twice", () => {
  const log = ["02:30", "02:59", "02:00", "02:30", "03:00"].map((time, id) =>
    queryLine(id, "x", `2026/10/25 ${time}:00 `),
  );
  const { records } = read(log.join(""), { timeZone: "Europe/Berlin" });
  const times = records.map(({ time }) => new Date(time).toISOString().slice(11, 16));
  expect(times).toEqual(["00:30", "00:59", "01:00", "01:30", "02:00"]);
});
