import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";

import { freePort } from "../support/product";
import { newCluster, testServer } from "../support/server";
import { celebornHome, clientJar, NO_CELEBORN, startCeleborn } from "./celeborn/cluster";
import { runFlink } from "./celeborn/flink";
import { buildAgent } from "./celeborn/jvm";
import { runSpark } from "./celeborn/spark";
import { run } from "./support/processes";

const ROWS = 120_000;
const SUM = (ROWS * (ROWS - 1)) / 2;
const RIGHT_RESULT = `${ROWS},${SUM},${ROWS}`;

const api = await testServer();
const { token } = await api.post("/tokens", { name: "agent", scope: "ingest" });
let celeborn;

beforeAll(async () => {
  if (!celebornHome) return console.warn(`Skipping the Celeborn tests. ${NO_CELEBORN}`);
  await buildAgent();
  celeborn = await startCeleborn();
});
beforeEach(({ skip }) => skip(!celebornHome, NO_CELEBORN));
afterAll(() => celeborn?.stop());

/** Runs a job with the agent, and gives all that the server then says of it. */
async function watch(runJob, job) {
  const cluster = newCluster();
  const ran = await runJob(celeborn, { rows: ROWS, ...job, target: { url: api.url, token, cluster } });
  const shuffles = await api.list("/shuffles", { cluster });
  const reads = [];
  for (const { shuffleId } of shuffles) {
    reads.push(...(await api.list(`/shuffles/${cluster}/${ran.appId}/${shuffleId}/reads`)));
  }
  const [application] = await api.list("/shuffles/applications", { cluster });
  const [source] = await api.list("/sources", { cluster });
  const failures = await api.list("/shuffles/failures", { cluster });
  const incidents = await api.list("/incidents", { cluster });

  expect(ran.log).toMatch(/\[shufflewatch] Sent \d+ reports and dropped 0/);
  expect(ran.log).not.toContain(token);
  expect(source).toMatchObject({ name: ran.appId, kind: "jvm", state: "finished", problems: [] });
  expect(application).toMatchObject({ checkEnabled: true, incomplete: 0, celebornVersion: expect.any(String) });
  expectCelebornsVerdicts(reads);
  return { ...ran, cluster, shuffles, reads, application, failures, incidents };
}

function celebornsVerdict({ ok, message }) {
  if (ok) return /waiting for more data/.test(message) ? "pending" : "match";
  return /not matching for sub-partition/.test(message) ? "conflict" : "mismatch";
}

function expectCelebornsVerdicts(reads) {
  expect(reads.map((read) => read.verdict)).toEqual(reads.map((read) => celebornsVerdict(read.upstream)));
  for (const { written, read, upstream } of reads.filter(({ verdict }) => verdict === "mismatch")) {
    const totals = [...upstream.message.matchAll(/bytes=(\d+), crc=CelebornCRC32\{current=(-?\d+)/g)];
    expect([written, read]).toEqual(totals.map(([, bytes, crc32]) => ({ bytes, crc32: Number(crc32) })));
  }
}

function expectHealthy(seen) {
  expect(seen.result).toBe(RIGHT_RESULT);
  expect(new Set(seen.shuffles.map(({ status }) => status))).toEqual(new Set(["verified"]));
  expect(seen.application).toMatchObject({ ended: "succeeded", bytesVerified: seen.application.bytesWritten });
  expect(seen.incidents).toEqual([]);

  const [, onJob, onOwn] = /taking (\d+) ms on the job's threads and (\d+) ms of CPU/.exec(seen.log).map(Number);
  const share = (milliseconds) => `${milliseconds} ms (${(milliseconds / seen.seconds / 10).toFixed(2)}%)`;
  console.info(
    `Of ${seen.seconds.toFixed(1)} s, the agent took ${share(onJob)} on the job's threads and ${share(onOwn)} on its own.`,
  );
}

/** Each log alone shows the failure that the agent reported, and no number of logs adds to it. */
async function expectFailureInLogs(seen, names) {
  const collect = async (cluster, paths) => {
    const options = ["--once", "--from-start", `--cluster=${cluster}`];
    await run(process.execPath, ["--import", "tsx", "lib/cli/main.ts", "collect", "logs", ...options, ...paths], {
      env: { SHUFFLEWATCH_URL: api.url, SHUFFLEWATCH_TOKEN: token },
    });
    return api.list("/shuffles/failures", { cluster });
  };
  const placesOf = (failures) => failures.map((it) => `${it.appId}/${it.shuffleId}/${it.partitionId}`).sort();
  const everyLog = Object.values(seen.logFiles);
  const expected = [...new Set(placesOf(seen.failures))];
  for (const name of names) {
    expect.soft(placesOf(await collect(newCluster(), [seen.logFiles[name]])), `the ${name} log`).toEqual(expected);
  }
  expect.soft(placesOf(await collect(newCluster(), everyLog)), "every log").toEqual(expected);
  expect.soft(placesOf(await collect(seen.cluster, everyLog)), "logs and agent").toEqual(placesOf(seen.failures));
  expect(await api.list("/incidents", { cluster: seen.cluster })).toHaveLength(1);
}

async function expectSameResultWithServerDown(runJob, job) {
  const target = { url: `http://127.0.0.1:${await freePort()}`, token, cluster: "unreachable" };
  const { result, log } = await runJob(celeborn, { rows: ROWS, ...job, target });
  expect(result).toBe(RIGHT_RESULT);
  expect(log.match(/(?<=\[shufflewatch] )\w+/g)).toEqual(["Reporting", "Cannot", "Sent"]);
}

describe("Spark", () => {
  const SPARK_LOGS = ["driver", "executor", "event"];

  test("a healthy job is verified", async () => {
    const seen = await watch(runSpark, { query: "grouping" });
    expectHealthy(seen);
    expect(seen.application).toMatchObject({ engine: "spark", appName: "live grouping" });
    expect(seen.shuffles).toMatchObject([{ partitionType: "REDUCE", numMappers: 8, appShuffleId: 0 }]);
    expect(seen.reads).toHaveLength(seen.log.match(/CommitMetadata matched/g).length);
  });

  test("a healthy skewed join, read in ranges, is verified", async () => {
    const seen = await watch(runSpark, { query: "skewed-join" });
    expectHealthy(seen);
    expect(seen.reads.map(({ reason }) => reason)).toContain("parts_match");
  });

  test("a changed byte is caught, and the stage rerun repairs it", async () => {
    const seen = await watch(runSpark, { query: "grouping", damaged: true });
    expect(seen.result).toBe(RIGHT_RESULT);
    expect(seen.failures).toMatchObject([{ reason: "whole_mismatch", code: "CONTENT_CHANGED", repairedBy: 1 }]);
    expect(seen.application.story.outcome).toBe("rerun");
    expect(seen.incidents).toMatchObject([{ severity: "warning" }]);
    await expectFailureInLogs(seen, SPARK_LOGS);
  });

  test("a changed byte fails a job that has stage rerun off", async () => {
    const settings = {
      "spark.celeborn.client.spark.stageRerun.enabled": false,
      "spark.celeborn.client.spark.fetch.cleanFailedShuffle": false,
    };
    const seen = await watch(runSpark, { query: "grouping", damaged: true, settings });
    expect(seen.result).toBeNull();
    expect(seen.reads.filter(({ verdict }) => verdict === "mismatch")).toHaveLength(4);
    expect(seen.application).toMatchObject({ ended: "failed", story: { outcome: "failed" } });
    expect(seen.incidents).toMatchObject([{ severity: "critical" }]);
    await expectFailureInLogs(seen, SPARK_LOGS);
  });

  test("a skewed join that succeeds on a damaged range is called suspect", async () => {
    const seen = await watch(runSpark, { query: "skewed-join", damaged: true });
    expect(seen.result).toBe(`${ROWS},${SUM},${ROWS - 1}`);
    expect(seen.application).toMatchObject({ ended: "succeeded", story: { outcome: "suspect" } });
    expect(seen.incidents).toMatchObject([{ severity: "critical" }]);
    await expectFailureInLogs(seen, SPARK_LOGS);
  });

  test("the result is the same with the server down", () =>
    expectSameResultWithServerDown(runSpark, { query: "grouping" }));
});

/** This release makes the readers of a regular shuffle before it looks up whether the check is on. */
const skipsRegularReads = async () => (await clientJar("flink", "2.3")).endsWith("-0.7.0.jar");

describe("Flink, regular shuffle, where Celeborn checks no read", () => {
  beforeEach(async ({ skip }) => skip(!(await skipsRegularReads()), "Only Celeborn 0.7.0 is known for this."));

  test.each(["healthy", "damaged"])("a %s job succeeds, and is not called verified", async (state) => {
    const damaged = state === "damaged";
    const seen = await watch(runFlink, { shuffle: "regular", damaged });
    expect(seen.result === RIGHT_RESULT).toBe(!damaged);
    expect(seen.shuffles).toMatchObject([{ status: "unverified", mappersReported: 3, reads: 0, bytesVerified: "0" }]);
    expect(seen.application).toMatchObject({ engine: "flink", appName: "live regular", ended: "succeeded" });
    expect(seen.incidents).toEqual([]);
  });
});

describe.each(["regular", "hybrid"])("Flink, %s shuffle", (shuffle) => {
  const skipIfUnchecked = async ({ skip }) =>
    skip(shuffle === "regular" && (await skipsRegularReads()), "Celeborn 0.7.0 checks no read of a regular shuffle.");

  test("a healthy job is verified", async (context) => {
    await skipIfUnchecked(context);
    const seen = await watch(runFlink, { shuffle });
    expectHealthy(seen);
    expect(seen.application).toMatchObject({ engine: "flink", appName: `live ${shuffle}` });
    expect(seen.log).toContain(`live ${shuffle} (${seen.application.jobId})`);
    expect(seen.shuffles).toMatchObject([{ partitionType: "MAP", numMappers: 3, mappersReported: 3, expired: true }]);
  });

  test("a changed byte is caught", async (context) => {
    await skipIfUnchecked(context);
    const seen = await watch(runFlink, { shuffle, damaged: true });
    expect(seen.result).toBeNull();
    expect(seen.failures).toMatchObject([{ reason: "map_mismatch", code: "CONTENT_CHANGED" }]);
    expect(seen.incidents).toMatchObject([{ severity: "critical" }]);
    await expectFailureInLogs(seen, ["TaskManager"]);
  });

  test("the result is the same with the server down", () => expectSameResultWithServerDown(runFlink, { shuffle }));
});
