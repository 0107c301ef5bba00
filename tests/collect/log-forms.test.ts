import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FACT_OPENINGS } from "@/lib/collect/logs/parse/celeborn-facts";
import { MAX_LINE_BYTES } from "@/lib/collect/logs/parse/log-reader";
import { brokerLog, celebornCases, celebornLog, queryLine, read } from "./log-samples";

const samples = [...celebornCases.map(({ file }) => [file, celebornLog(file)]), ["broker-query.log", brokerLog]];
const eachLine = (change) => (log) => `${log.trimEnd().split("\n").map(change).join("\n")}\n`;
const stamp = (index) => `2020-01-01T00:00:00.${index + 1}Z`;
const pieces = (line) => line.match(/.{1,150}/g) ?? [""];
const untimed = ({ records }) => records.map((record) => ({ ...record, time: undefined }));

const FORMS = {
  CRLF: (log) => log.replaceAll("\n", "\r\n"),
  "a byte order mark": (log) => `\uFEFF${log}`,
  "no last line break": (log) => log.trimEnd(),
  colours: (log) => log.replace(/ (INFO|WARN|ERROR) /g, " \x1b[32m$1\x1b[m "),
  "kubectl --timestamps": eachLine((line, index) => `${stamp(index)} ${line}`),
  "kubectl --prefix --timestamps": eachLine((line, index) => `[pod/broker-0/main] ${stamp(index)} ${line}`),
  "Docker Compose": eachLine((line) => `broker-1  | ${line}`),
  syslog: eachLine((line, index) => `Mar 10 09:00:${10 + (index % 50)} host java[812]: ${line}`),
  "a site's prefix": (log) => log.replace(/^(?=\d{2,4}[-/]\d\d)/gm, "[prod-east] "),
  "Docker's own file": eachLine((line, index) =>
    pieces(line)
      .map((piece, at, all) =>
        JSON.stringify({ log: at === all.length - 1 ? `${piece}\n` : piece, time: stamp(index) }),
      )
      .join("\n"),
  ),
  "the kubelet's own file": eachLine((line, index) =>
    pieces(line)
      .map((piece, at, all) => `${stamp(index)} stderr ${at === all.length - 1 ? "F" : "P"} ${piece}`)
      .join("\n"),
  ),
  "yarn logs": (log) => `LogType:stderr\nLogLength:1\nLogContents:\n${log}\nEnd of LogType:stderr\n*****\n\n`,
};

describe.each(samples)("%s", (_, log) => {
  test.each(Object.keys(FORMS))("reads the same with %s", (form) => {
    expect(untimed(read(FORMS[form](log), { chunkBytes: 1000 }))).toEqual(untimed(read(log)));
  });

  test("reads the same in pieces of any size", () => {
    const whole = read(log).records;
    const property = fc.property(fc.integer({ min: 1, max: 3000 }), (chunkBytes) => {
      expect(read(log, { chunkBytes }).records).toEqual(whole);
    });
    fc.assert(property, { seed: 6, numRuns: 15 });
  });
});

test("an event log reads the same once a tool has reordered its keys and padded its lines", () => {
  const log = celebornLog("spark-eventlog-skew.jsonl");
  const rewrite = (line) => `${JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(line)).reverse()))} `;
  expect(read(eachLine(rewrite)(log)).records).toEqual(read(log).records);
});

test("no mangled log throws, and the log after it is still read", () => {
  const all = samples.map(([, log]) => log.replace(/^\tat .*\n/gm, "")).join("");
  const slice = fc.tuple(fc.nat(all.length), fc.nat(900)).map(([start, length]) => all.slice(start, start + length));
  const odd = fc.constantFrom(
    "\n",
    "\r",
    '{"',
    '"}',
    "\0",
    "99/99/99 99:99:99 ",
    '{"log":"',
    "9".repeat(30),
    ...FACT_OPENINGS,
  );
  const property = fc.property(
    fc.array(fc.oneof(slice, odd, fc.string({ unit: "binary" })), { maxLength: 30 }),
    (parts) => {
      const { records } = read(`${parts.join("")}\n${queryLine(424242)}`);
      expect(records).toContainEqual(expect.objectContaining({ requestId: "424242", sql: "SELECT 1 FROM orders" }));
    },
  );
  fc.assert(property, { seed: 6, numRuns: 1000 });
});

// Work that grew with the square of a line's length would not finish within the test's time limit.
test.each([
  ["", "x"],
  ["", "requestId="],
  ["", "requestId=1,table=["],
  ["", "AQE Partition 1 "],
  ["", "For shuffle a-1-"],
  ["", "Logging events to "],
  ["FetchFailed(", "task 1.0 in stage FetchFailed( Checksum not equal! expected: 1, actual: 2. CelebornAppId: a "],
  ['{"msg":"', "CommitMetadata matched for shuffleID : 0, partitionId: 0 expected: "],
  [queryLine(1), "1 "],
  [queryLine(1), "\n"],
])("gets through %j and then %j without end", (start, repeated) => {
  const log = `${start}${repeated.repeat((1.1 * MAX_LINE_BYTES) / repeated.length)}\n${queryLine(7)}`;
  expect(read(log).records).toContainEqual(expect.objectContaining({ requestId: "7" }));
});
