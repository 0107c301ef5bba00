import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { brokerLog, celebornCases, celebornLog } from "../collect/log-samples";
import { newCluster, testServer } from "../support/server";

const api = await testServer();

const upload = (query, body, client = api, headers = {}) =>
  client.request("POST", `/logs?${new URLSearchParams(query)}`, body, headers);

test.each(celebornCases)("the server takes all that $file holds", async ({ file, facts, failures }) => {
  const cluster = newCluster();
  const { body } = await upload({ cluster }, celebornLog(file));
  expect(body).toMatchObject({ rejected: 0, failures: failures.length });
  const { appId } = facts.find(({ kind }) => kind === "app_id");
  const { status } = await api.get(`/shuffles/${cluster}/${appId}/${failures[0].shuffleId}`);
  expect(["mismatch", "failed"]).toContain(status);
});

test("a failure in three logs, uploaded one by one, is one finding and one incident", async () => {
  const cluster = newCluster();
  for (const file of ["spark-driver-skew.jsonl", "spark-executor-skew.jsonl", "spark-eventlog-skew.jsonl"]) {
    await upload({ cluster }, celebornLog(file));
  }
  const { status, findings } = await api.get(`/shuffles/${cluster}/app-20270102164415-0000/0`);
  expect(status).toBe("mismatch");
  expect(findings.filter(({ code }) => code === "CONTENT_CHANGED")).toHaveLength(1);
  expect(await api.list("/incidents", { cluster })).toHaveLength(1);
});

test("a gzipped broker log gives its queries, once", async () => {
  const query = { cluster: newCluster(), broker: "b1", timeZone: "Europe/Berlin" };
  expect((await upload(query, gzipSync(brokerLog))).body).toMatchObject({ accepted: 14, rejected: 0 });
  expect((await upload(query, brokerLog)).body).toMatchObject({ accepted: 0, duplicates: 14 });
  const queries = await api.list("/routing/queries", { cluster: query.cluster });
  expect(queries).toHaveLength(14);
  expect(queries[0]).toMatchObject({ broker: "b1", requestId: "730114529000000041", observed: 54 });
});

test.each([undefined, "nothing here\n", Buffer.of(0, 255, 1)])("says so when %j holds nothing", async (log) => {
  expect((await upload({}, log)).body.summary[0]).toMatch(/^Found nothing/);
});

test.each([
  [{ timeZone: "Mars/Olympus" }, "x", 400, "Europe/Berlin"],
  [{}, gzipSync("x".repeat(99)).subarray(0, 15), 400, "cut short"],
  [{}, Buffer.from("28b52ffd00", "hex"), 400, "Zstandard"],
])("refuses %j with a body it cannot use", async (query, log, status, cause) => {
  expect((await upload(query, log)).body).toMatchObject({ status, detail: expect.stringContaining(cause) });
});

test("a token bound to a cluster uploads to that cluster only", async () => {
  const cluster = newCluster();
  const bound = api.as((await api.post("/tokens", { name: "bound", scope: "ingest", cluster })).token);
  expect((await upload({}, brokerLog, bound)).body).toMatchObject({ cluster, accepted: 14 });
  expect((await upload({ cluster: "other" }, brokerLog, bound)).status).toBe(403);
});
