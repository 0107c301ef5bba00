import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, test } from "vitest";
import { seededRandom } from "@/lib/demo/random";
import { ticketMarkdown } from "@/lib/shared/shuffle-ticket";
import { checkShuffles, exitCodeOf } from "@/lib/shuffle/check/check";
import { describeCheck } from "@/lib/shuffle/check/describe";
import { demoRecords } from "@/lib/shuffle/demo";
import { SimulatedShuffle } from "@/lib/shuffle/simulation";
import { signalStalled } from "@/lib/shuffle/store/jobs";
import { prune, removeCluster } from "@/lib/shuffle/store/retention";
import { newCluster, testServer } from "../support/server";
import { recordsOf, scenario } from "./support";

const api = await testServer();
const folder = mkdtempSync(join(tmpdir(), "shuffle-evidence-"));
afterAll(() => rmSync(folder, { recursive: true }));

const captured = (number, cluster) =>
  recordsOf(scenario(`captured-00${number}`), { cluster, appId: "app" }, { appShuffleId: 0 });
const outcomeOf = async (cluster, query) => (await api.get(`/shuffles/${cluster}/app`, query)).story.outcome;
const incidentsOf = (cluster) => api.list("/incidents", { cluster });
const simulate = (cluster, plan) =>
  new SimulatedShuffle({ cluster, appId: "app", shuffleId: 0, mappers: 3, partitions: 2, ...plan }, seededRandom(3));
const span = (startMapIndex, endMapIndex, more) => ({ startMapIndex, endMapIndex, ...more });
const failuresCharted = async (cluster) =>
  (await api.get("/shuffles/mismatches", { cluster })).series
    .flatMap(({ points }) => points)
    .reduce((sum, point) => sum + point, 0);

describe("an application's story", () => {
  test("a failure that is rerun cleanly falls to a warning", async () => {
    const cluster = newCluster();
    await api.ingest(captured(1, cluster));
    expect(await outcomeOf(cluster)).toBe("failed");
    expect(await incidentsOf(cluster)).toMatchObject([{ severity: "critical" }]);
    for (const record of captured(2, cluster)) await api.ingest(record);
    expect(await outcomeOf(cluster)).toBe("rerun");
    expect(await incidentsOf(cluster)).toMatchObject([{ severity: "warning", state: "open" }]);
  });

  test("the rerun may arrive first", async () => {
    const cluster = newCluster();
    await api.ingest(captured(2, cluster));
    await api.ingest(captured(1, cluster));
    expect(await outcomeOf(cluster)).toBe("rerun");
  });

  test("a rerun does not clear suspect output, which reopens an acknowledged incident", async () => {
    const cluster = newCluster();
    await api.ingest(captured(7, cluster).map((record) => ({ ...record, shuffleId: 9 })));
    const [{ id }] = await incidentsOf(cluster);
    await api.post(`/incidents/${id}/acknowledge`);
    await api.ingest([...captured(3, cluster), ...captured(4, cluster)]);
    await api.ingest({ type: "shuffle.application", cluster, appId: "app", ended: "succeeded" });
    expect((await api.get(`/shuffles/${cluster}/app`)).story.message).toBe(
      "Succeeded on damaged data: do not trust its output",
    );
    expect(await incidentsOf(cluster)).toMatchObject([{ id, severity: "critical", state: "open" }]);
  });

  test("a damaged chunk leaves the output in doubt until all chunks are read again", async () => {
    const cluster = newCluster();
    const [first, again] = [0, 1].map((shuffleId) => simulate(cluster, { shuffleId }));
    const cells = first.column(0);
    const chunks = (rest) => [first.reader(0, rest, span(2, 1)), first.reader(0, [cells[0]], span(2, 0))];
    const run = (shuffle, reads) =>
      shuffle.number([shuffle.registration({ appShuffleId: 4 }), ...shuffle.mappers(), ...reads]);
    const rerun = run(again, chunks(cells.slice(1)).toReversed());
    await api.ingest([...run(first, chunks([cells[1]])), ...rerun.slice(0, -1)]);
    expect(await outcomeOf(cluster)).toBe("possibly_suspect");
    await api.ingest(rerun.at(-1));
    expect(await outcomeOf(cluster)).toBe("rerun");
  });

  test("Flink has a story and an incident for each job, and a rerun is another map partition", async () => {
    const cluster = newCluster();
    const job = (shuffleId, jobId, isRerun) => {
      const shuffle = simulate(cluster, { shuffleId, partitionType: "MAP" });
      const rerun = [
        shuffle.mapper(1, { attemptId: 1, partitionId: 3 }),
        shuffle.reader(3, shuffle.cells[1], span(0, 1)),
      ];
      const otherProducer = shuffle.reader(2, shuffle.cells[2], span(0, 1));
      const reads = [shuffle.reader(1, [], span(0, 1)), otherProducer, ...(isRerun ? rerun : [])];
      return shuffle.number([shuffle.registration({ jobId }), ...shuffle.mappers(), ...reads]);
    };
    for (const record of [...job(0, "a", true), ...job(1, "b", false)]) await api.ingest(record);
    expect([
      await outcomeOf(cluster, { jobId: "a" }),
      await outcomeOf(cluster, { jobId: "b" }),
      await outcomeOf(cluster),
    ]).toEqual(["rerun", "failed", "failed"]);
    expect((await incidentsOf(cluster)).map(({ severity }) => severity).sort()).toEqual(["critical", "warning"]);
  });

  test("a known false alarm is quiet", async () => {
    const cluster = newCluster();
    const shuffle = simulate(cluster);
    const read = (more) => shuffle.reader(0, [shuffle.cells[0][0]], span(0, 1, more));
    await api.ingest(
      shuffle.number([
        ...shuffle.mappers(),
        read(),
        read({ upstream: { ok: false, message: "not matching for sub-partition" } }),
      ]),
    );
    expect(await outcomeOf(cluster)).toBe("false_alarm");
    expect(await incidentsOf(cluster)).toMatchObject([{ severity: "warning", quiet: true }]);
  });

  test("a shuffle that stays incomplete opens an incident, which its missing record resolves", async () => {
    const cluster = newCluster();
    const records = captured(6, cluster);
    await api.ingest(records.toSpliced(1, 1));
    await signalStalled();
    expect(await incidentsOf(cluster)).toEqual([]);
    await signalStalled(new Date(Date.now() + 11 * 60_000));
    expect(await incidentsOf(cluster)).toMatchObject([{ severity: "warning", state: "open" }]);
    await api.ingest(records[1]);
    expect(await incidentsOf(cluster)).toMatchObject([{ state: "resolved" }]);
  });
});

describe("log lines", () => {
  const logged = (cluster, fields) => ({
    type: "shuffle.logged",
    cluster,
    appId: "app",
    shuffleId: 0,
    appShuffleId: 0,
    ...fields,
  });
  const written = { crc32: -1919419745, bytes: "41140" };
  const mismatch = { reason: "whole_mismatch", partitionId: 1, written, read: { ...written, crc32: 1888605931 } };

  test("one failure in two logs and a report counts once", async () => {
    const cluster = newCluster();
    const lines = [
      logged(cluster, { ...mismatch, tasks: ["1.0 in stage 2.0"] }),
      logged(cluster, { ...mismatch, host: "node-7" }),
    ];
    await api.ingest(lines);
    expect(await api.ingest(lines)).toMatchObject({ duplicates: 2 });
    expect(await api.get(`/shuffles/${cluster}/app/0`)).toMatchObject({
      status: "mismatch",
      findings: [{ code: "CONTENT_CHANGED", evidence: "log" }],
    });
    await api.ingest(captured(1, cluster));
    expect(await api.list("/shuffles/failures", { cluster, host: "node-7" })).toMatchObject([
      { evidence: "report", tasks: ["1.0 in stage 2.0"] },
    ]);
    expect(await api.list("/shuffles/failures", { cluster, host: "node-8" })).toEqual([]);
    expect(await failuresCharted(cluster)).toBe(1);
  });

  test("logs alone show a clean rerun, and never verify a shuffle", async () => {
    const cluster = newCluster();
    await api.ingest(logged(cluster, mismatch));
    await api.ingest(logged(cluster, { shuffleId: 1, reason: "whole_match", partitionId: 1, written, read: written }));
    expect(await outcomeOf(cluster)).toBe("rerun");
    expect((await api.get(`/shuffles/${cluster}/app/1`)).status).toBe("unverified");
  });
});

describe("evidence", () => {
  test("gives the same verdict in another cluster and with no server", async () => {
    const [cluster, other] = [newCluster(), newCluster()];
    await api.ingest([...captured(3, cluster), ...captured(4, cluster)]);
    const { text } = await api.request("GET", `/shuffles/evidence?cluster=${cluster}&appId=app`);
    await api.request("POST", "/ingest", text.replaceAll(cluster, other), { "content-type": "application/x-ndjson" });
    const { status, findings } = await api.get(`/shuffles/${cluster}/app/0`);
    expect(await api.get(`/shuffles/${other}/app/0`)).toMatchObject({
      status,
      findings,
      otherRuns: [{ shuffleId: 2 }],
    });

    const forms = {
      "a.ndjson": text,
      "b.ndjson": `\uFEFF${text.replaceAll("\n", "\r\n")}`,
      "c.json": `[\n${text.trim().replaceAll("\n", ",\n")}]`,
      "d.gz": gzipSync(text),
    };
    for (const [name, content] of Object.entries(forms)) {
      writeFileSync(join(folder, name), content);
      const result = await checkShuffles(join(folder, name));
      expect([exitCodeOf(result), result.rejected, result.shuffles[0].findings], name).toEqual([1, [], findings]);
      expect(describeCheck(result)).toContain("range [0, 2) was damaged and accepted; output suspect");
    }
  });

  test("a file with a broken line is no pass", async () => {
    const file = join(folder, "broken.ndjson");
    writeFileSync(file, [...captured(6, "east").map((record) => JSON.stringify(record)), '{"type":'].join("\n"));
    const result = await checkShuffles(file);
    expect([exitCodeOf(result), result.rejected]).toEqual([
      2,
      [expect.stringMatching(/^Line 5: the record is not JSON/)],
    ]);
    await expect(checkShuffles(join(folder, "absent.gz"))).rejects.toThrow(/Cannot read/);
  });

  test("a name cannot break out of its place in a ticket", () => {
    const story = { message: "Failed", advice: "Rerun." };
    const ticket = ticketMarkdown({
      cluster: "east",
      appId: "a`\n# b",
      appName: null,
      jobId: null,
      story,
      failures: [],
      url: "http://localhost/",
    });
    expect(ticket).toContain("Application `` a` # b ``, cluster `east`");
  });
});

test("the demo has each kind of application, and can be removed", async () => {
  await api.ingest([...demoRecords(Date.now())]);
  const named = async (query) =>
    (await api.list("/shuffles/applications", { cluster: "demo:*", limit: "40", ...query })).map(
      ({ appName }) => appName,
    );
  expect(await named({})).toHaveLength(148);
  expect(await named({ outcome: "suspect" })).toEqual(["daily-revenue-rollup"]);
  expect(await named({ outcome: "rerun" })).toEqual(["customer-dedupe"]);
  expect(await named({ outcome: "failed" })).toEqual(["fraud-features-batch"]);
  expect(await named({ check: "off" })).toEqual(["legacy-billing-export"]);
  expect(await api.list("/shuffles", { cluster: "demo:*", search: "REVENUE", limit: "1" })).toHaveLength(2);
  const { bytesWritten, bytesVerified, shuffles } = await api.get("/shuffles/coverage", { cluster: "demo:*" });
  expect(shuffles).toMatchObject({ mismatch: 3, unchecked: 1, incomplete: 0 });
  expect(Number(bytesVerified)).toBeLessThan(Number(bytesWritten));
  for (const cluster of ["demo:east", "demo:west"]) await removeCluster(cluster);
  expect(await named({})).toEqual([]);
});

test("retention takes arrays first, then whole shuffles, and keeps what backs an incident", async () => {
  const [cluster, troubled] = [newCluster(), newCluster()];
  const shuffle = simulate(cluster);
  const records = shuffle.number([...shuffle.mappers(), ...shuffle.readers(), shuffle.reader(0)]);
  await api.ingest([...records.slice(0, -1), ...captured(1, troubled), ...captured(2, troubled)]);
  const [past, future] = [new Date(0), new Date(Date.now() + 60_000)];
  const pruneAll = async (cutoffs) => {
    while ((await prune({ charts: past, ...cutoffs })) > 0);
  };

  await pruneAll({ bulk: future, records: past });
  expect(await api.ingest(records)).toMatchObject({ accepted: 1, duplicates: 5 });
  expect(await api.get(`/shuffles/${cluster}/app/0`)).toMatchObject({
    status: "verified",
    isEvidenceRemoved: true,
    reads: 3,
  });
  expect((await api.request("GET", `/shuffles/evidence?cluster=${cluster}&appId=app&shuffleId=0`)).status).toBe(410);

  await pruneAll({ bulk: future, records: future });
  expect(await api.list("/shuffles/applications", { cluster })).toEqual([]);
  expect((await api.get("/shuffles/coverage", { cluster })).shuffles.verified).toBe(1);
  expect(await api.get(`/shuffles/${troubled}/app/1`)).toMatchObject({
    isEvidenceRemoved: false,
    otherRuns: [{ status: "mismatch" }],
  });
});
