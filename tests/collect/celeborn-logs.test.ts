import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { FACT_OPENINGS, factAt } from "@/lib/collect/logs/parse/celeborn-facts";
import { summarise } from "@/lib/collect/logs/summary";
import { celebornCases, celebornLog, read } from "./log-samples";

const total = (bytes, crc) => `CommitMetadata{bytes=${bytes}, crc=CelebornCRC32{current=${crc}}}`;
const line = (message, level = "INFO") => `27/01/02 16:42:59 ${level} Logger: ${message}\n`;
const registered = (id, reducers) =>
  line(`New shuffle request, shuffleId ${id}, partitionType: REDUCE numMappers: 6, numReducers: ${reducers}.`);
const APP = line("Connected to Spark cluster with app ID app-1");
const PARTS_MISMATCH =
  "AQE Partition 5 failed validation checkwhile processing range startMapIndex: 4 endMapIndex: 6" +
  `ExpectedCommitMetadata ${total(9, 1)}, ActualCommitMetadata ${total(9, 2)}, `;

function factsIn(text) {
  return FACT_OPENINGS.flatMap((opening) =>
    text.includes(opening) ? (factAt(text, text.indexOf(opening), opening) ?? []) : [],
  );
}

describe.each(celebornCases)("$file", ({ file, facts, failures }) => {
  const log = celebornLog(file);
  const { appId } = facts.find(({ kind }) => kind === "app_id");

  test("each line states its facts and no other", () => {
    const stated = log.split("\n").flatMap((text, index) => factsIn(text).map((fact) => ({ ...fact, at: index + 1 })));
    const expected = facts.flatMap((fact) => fact.lines.map((at) => ({ ...fact, at })));
    for (const { kind, fields, at } of stated.filter(({ kind }) => kind !== "app_started")) {
      expect(expected).toContainEqual(expect.objectContaining({ kind, at, ...fields }));
    }
    // An event log names its application in JSON fields, which the next test covers.
    for (const { kind, at } of expected.filter(({ kind }) => kind !== "app_id")) {
      expect(stated).toContainEqual(expect.objectContaining({ kind, at }));
    }
  });

  test("gives each failure once, with its shuffle and tasks", () => {
    const spell = (t) => `${t.index}.${t.attempt} in stage ${t.stageId}.${t.stageAttempt} (TID ${t.tid})`;
    expect(read(log).failures).toMatchObject(
      failures.map(({ kind, tasks, ...place }) => ({
        appId,
        reason: kind,
        ...place,
        ...(tasks && { tasks: tasks.map(spell) }),
      })),
    );
  });

  test("gives every match that it logs", () => {
    const matches = facts.filter(({ kind }) => kind === "whole_match").flatMap(({ lines }) => lines);
    expect(read(log).records.filter(({ reason }) => reason === "whole_match")).toHaveLength(matches.length);
  });
});

test("a failure in the driver's, the executor's and the event log is one failure", () => {
  const logs = ["spark-executor-skew.jsonl", "spark-eventlog-skew.jsonl", "spark-driver-skew.jsonl"].map(celebornLog);
  const { failures, harvest } = read(logs);
  expect(failures).toMatchObject([
    {
      reason: "parts_mismatch",
      appName: "daily-orders",
      host: "192.0.2.21",
      time: Date.parse("2027-01-02T16:44:44.268Z"),
    },
  ]);
  expect(harvest.counts).toMatchObject({ failures: 1, fetchFailures: 0 });
});

test("a rerun's match carries Spark's shuffle id, which ties it to the failure", () => {
  expect(read(celebornLog("spark-driver-rerun.log")).records).toContainEqual(
    expect.objectContaining({ reason: "whole_match", shuffleId: 1, appShuffleId: 0, numMappers: 3, numPartitions: 3 }),
  );
});

test("only a codec error names the worker", () => {
  expect(read(celebornLog("spark-executor-codec.log")).failures[0].worker).toBe("celeborn-worker-3.example.net");
  expect(read(celebornLog("spark-driver-rerun.log")).failures[0].worker).toBeUndefined();
});

test("reads every failure text that Celeborn gave in the reference scenarios", () => {
  const folder = new URL("../vectors/celeborn/", import.meta.url);
  const reads = readdirSync(folder)
    .filter((name) => /^(reduce|map).*\.jsonl$/.test(name))
    .flatMap((name) => readFileSync(new URL(name, folder), "utf8").trim().split("\n"))
    .flatMap((scenario) => JSON.parse(scenario).events.map((event) => event.expect))
    .filter((result) => result?.reason && result.outcome !== "ok" && result.reason !== "partition_out_of_range");
  expect(new Set(reads.map(({ reason }) => reason)).size).toBe(14);
  for (const { message, reason } of reads) {
    expect(read(APP + line(message, "ERROR")).failures, message).toMatchObject([{ reason }]);
  }
});

describe("a failure whose text names no shuffle", () => {
  test("goes to the only shuffle that fits", () => {
    const [failure] = read(APP + registered(0, 8) + registered(1, 2) + line(PARTS_MISMATCH, "ERROR")).failures;
    expect([failure.shuffleId, failure.shuffleIdGuessed]).toEqual([0, undefined]);
  });

  test("is marked as a guess where several fit", () => {
    const { failures } = read(APP + registered(0, 8) + registered(1, 8) + line(PARTS_MISMATCH, "ERROR"));
    expect(failures).toMatchObject([{ shuffleId: 1, shuffleIdGuessed: true }]);
  });

  test("takes the shuffle, and the fuller application id, from another log of the run", () => {
    const driver = APP + registered(0, 8) + registered(1, 8) + line(PARTS_MISMATCH, "ERROR");
    const executor =
      line("Created ShuffleClientImpl, appUniqueId: app-1_2") +
      line(
        `Failed to fill buffer from chunk. AppShuffleId 0, shuffleId 0, partitionId 5, location null\n${PARTS_MISMATCH}`,
      );
    expect(read([driver, executor]).failures).toMatchObject([{ appId: "app-1_2", shuffleId: 0 }]);
  });
});

test("a fetch that fails on the network is no integrity failure", () => {
  const { records, harvest } = read(
    APP +
      line(
        "Lost task 1.0 in stage 2.0 (TID 4): Celeborn FetchFailure appShuffleId/shuffleId: 0/0\nConnection refused",
        "WARN",
      ),
  );
  expect([records, harvest.counts.fetchFailures]).toEqual([[], 1]);
});

describe("the application", () => {
  const anonymous = celebornLog("spark-executor-rerun.log").replace(/.*appUniqueId.*\n/, "");

  test.each([
    [{ path: "/logs/application_1798880400123_0007/container_1/stderr" }, "application_1798880400123_0007"],
    [{ appId: "given" }, "given"],
    [{}, "unknown application (some.log)"],
  ])("of a log that names none, with %j", (settings, appId) => {
    expect(read(anonymous, settings).failures).toMatchObject([{ appId }]);
  });

  test("comes from the headers of yarn logs, with the attempt in cluster mode", () => {
    const header = (n) => `Container: container_e02_1798880400123_0007_01_00000${n} on node_8041\nLogType:stderr\n`;
    const driver = celebornLog("spark-driver-rerun.log").replace(
      /Connected to Spark.*/,
      "ApplicationAttemptId: appattempt_1798880400123_0007_000001",
    );
    const { records, failures } = read(header(2) + anonymous + header(1) + driver);
    expect(new Set(records.map(({ appId }) => appId))).toEqual(new Set(["application_1798880400123_0007_1"]));
    expect(failures).toHaveLength(1);
  });

  test("changes where the logs of two are joined", () => {
    const { failures } = read(celebornLog("spark-driver-rerun.log") + celebornLog("spark-driver-abort.log"));
    expect(failures.map(({ appId }) => appId)).toEqual(["app-20270102164231-0000", "app-20270102164540-0000"]);
  });
});

test("the summary names each failure, and says plainly when there is nothing", () => {
  expect(summarise(read(celebornLog("spark-driver-abort.log")).harvest, { timeZone: "UTC" })).toEqual([
    "Found 1 failed shuffle read and 2 matching reads in 14 KiB.",
    "app-20270102164540-0000, shuffle 0, partition 0: other bytes were read than written.",
    "The records go back to 2027-01-02. The dashboard opens on the last 24 hours.",
    "Times without a zone were read as UTC.",
  ]);
  expect(summarise(read("hello\n").harvest, { timeZone: "UTC" })).toEqual([
    expect.stringMatching(/^Found nothing in 6 bytes/),
    expect.stringContaining("not a pass"),
  ]);
});
