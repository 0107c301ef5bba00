import { describe, expect, test } from "vitest";
import { db } from "@/lib/db/client";
import { sourcesArea } from "@/lib/sources/area";
import { demoRecords } from "@/lib/sources/demo";
import { flagSilentSources } from "@/lib/sources/store/silence";
import { runWork } from "@/lib/work";
import { newCluster, testServer } from "../support/server";

// These tests run the watch themselves, on a clock of their own.
sourcesArea.jobs = [];
const api = await testServer();

const beat = (cluster, fields = {}) => ({
  type: "agent.heartbeat",
  cluster,
  name: "c1",
  kind: "pinot",
  intervalSeconds: 30,
  ...fields,
});
const incidents = (cluster) => api.list("/incidents", { cluster });

/** Runs the watch every 20 s, from and to so many seconds after now. */
async function watch(from, to) {
  for (let second = from; second <= to; second += 20) {
    await runWork((work) => flagSilentSources({ ...work, now: new Date(Date.now() + second * 1000) }));
  }
}

describe("silence", () => {
  const start = async (...heartbeats) => {
    await db().sourceWatch.deleteMany();
    await api.ingest(heartbeats);
  };

  test("opens an incident after three missed beats, which the next beat resolves", async () => {
    const cluster = newCluster();
    await start(beat(cluster));
    await watch(0, 100);
    expect(await incidents(cluster)).toEqual([]);
    await watch(120, 160);
    expect(await incidents(cluster)).toMatchObject([
      { area: "agent", severity: "warning", state: "open", title: expect.stringContaining('"c1"') },
    ]);
    await api.ingest(beat(cluster));
    expect(await incidents(cluster)).toMatchObject([{ state: "resolved" }]);
  });

  test("does not count while the server itself was down", async () => {
    const cluster = newCluster();
    await start(beat(cluster));
    await watch(0, 0);
    await watch(3600, 3700);
    expect(await incidents(cluster)).toEqual([]);
    await watch(3720, 3740);
    expect(await incidents(cluster)).toHaveLength(1);
  });

  test("after a sign-off is no fault, even if an earlier beat arrives late", async () => {
    const cluster = newCluster();
    await start(beat(cluster, { signOff: true }));
    await api.ingest(beat(cluster, { time: Date.now() - 5000 }));
    await watch(0, 200);
    expect(await incidents(cluster)).toEqual([]);
    await api.ingest(beat(cluster));
    expect(await api.list("/sources", { cluster })).toMatchObject([{ state: "reporting" }]);
  });

  test("is not made by a collector whose clock is behind", async () => {
    const cluster = newCluster();
    await start(beat(cluster, { time: Date.now() - 3_600_000 }));
    expect(await api.list("/sources", { cluster })).toMatchObject([{ state: "reporting" }]);
  });

  test("of many agents is one incident, which ends when all are retired", async () => {
    const cluster = newCluster();
    await start(beat(cluster, { kind: "jvm", name: "app-1" }), beat(cluster, { kind: "jvm", name: "app-2" }));
    await watch(0, 160);
    const [first, second] = await api.list("/sources", { cluster });
    await api.delete(`/sources/${first.id}`);
    expect(await incidents(cluster)).toMatchObject([{ state: "open" }]);
    await api.delete(`/sources/${second.id}`);
    expect(await incidents(cluster)).toMatchObject([{ state: "resolved" }]);
    expect((await api.request("DELETE", `/sources/${second.id}`)).status).toBe(404);
  });

  test("keeps its source past retention, unlike a sign-off", async () => {
    const cluster = newCluster();
    await start(
      beat(cluster),
      beat(cluster, { name: "done", signOff: true }),
      beat(cluster, { name: "weekly", intervalSeconds: 600_000 }),
    );
    await watch(0, 160);
    const cutoff = new Date(Date.now() + 1000);
    while (await sourcesArea.prune({ bulk: cutoff, records: cutoff, charts: cutoff }));
    expect((await api.list("/sources", { cluster })).map(({ name }) => name).sort()).toEqual(["c1", "weekly"]);
  });
});

test("lists the worst first, with counts, filters and pages", async () => {
  const cluster = newCluster();
  await api.ingest([
    beat(cluster, { name: "done", signOff: true }),
    beat(cluster, { name: "fine 100%" }),
    beat(cluster, { name: "also fine", kind: "logs" }),
    beat(cluster, { name: "lossy", dropped: 3, problems: ["a\0b".repeat(999)] }),
    beat(cluster, { name: "gone" }),
  ]);
  await db().source.updateMany({ where: { cluster, name: "gone" }, data: { silentFrom: new Date() } });
  const states = (await api.list("/sources", { cluster, limit: "1" })).map(({ state }) => state);
  expect(states).toEqual(["silent", "troubled", "reporting", "reporting", "finished"]);
  expect((await api.get("/sources", { cluster })).counts).toEqual({
    silent: 1,
    troubled: 1,
    reporting: 2,
    finished: 1,
  });
  expect(await api.list("/sources", { cluster, search: "%" })).toMatchObject([{ name: "fine 100%" }]);
  expect(await api.list("/sources", { cluster, state: "reporting", kind: "logs" })).toMatchObject([
    { name: "also fine" },
  ]);
  const { samples } = (await sourcesArea.gauges())[0];
  expect(samples).toContainEqual({ labels: { cluster, kind: "pinot", state: "silent" }, value: 1 });
});

describe("rejected records", () => {
  const sendAs = (source, records) =>
    api.request("POST", "/ingest", records, { "shufflewatch-source": encodeURIComponent(source) });

  test("are counted by reason under their source", async () => {
    const cluster = newCluster();
    await api.ingest(beat(cluster, { name: "hôte: a" }));
    const bad = beat(cluster, { intervalSeconds: "soon" });
    await sendAs("hôte: a", [bad, bad, 5]);
    await sendAs("hôte: a", [bad]);
    expect(await api.list("/sources/rejections", { cluster, search: "hôte", limit: "1" })).toMatchObject([
      { source: "hôte: a", cluster, pointer: "#/intervalSeconds", count: 3 },
      { pointer: "#", detail: "must be an object", count: 1 },
    ]);
    expect(await api.list("/sources", { cluster })).toMatchObject([{ rejected: 4 }]);
    expect(await api.list("/sources/rejections", { cluster: newCluster(), search: "hôte" })).toEqual([]);
  });

  test("keep a bounded number of reasons", async () => {
    for (const letter of "abcdefghijklmnopqrstuvwxyz") {
      await sourcesArea.noteRejections({ name: "noisy" }, [{ index: 0, pointer: `#/${letter}\0`, detail: "is odd" }]);
    }
    const kept = await api.list("/sources/rejections", { search: "noisy" });
    expect([kept.length, kept[0].pointer]).toEqual([20, "#/z"]);
  });
});

test("the demo's sources are apart from real ones, and go with it", async () => {
  await api.ingest([...demoRecords(Date.now())]);
  expect(await api.list("/sources", { cluster: "demo:*" })).toHaveLength(7);
  expect(await api.list("/sources", { search: "pinot-east" })).toEqual([]);
  await api.delete("/demo");
  expect(await api.list("/sources", { cluster: "demo:*" })).toEqual([]);
});
