import { expect, test, vi } from "vitest";
import { db } from "@/lib/db/client";
import { features } from "@/lib/server/features";
import { cutoffsAt, pruneInTurn, retentionJob } from "@/lib/storage/retention";
import { chartTotals, reportsOf } from "../support/history";
import { testServer } from "../support/server";
import { verdictsOf } from "../support/verdicts";
import { HOUR, pinotTable, range, shuffleRecords } from "../support/workload";

const api = await testServer();
const DAY = 24 * HOUR;

const pruneAfter = (days, all = features) => pruneInTurn([...all], cutoffsAt(Date.now() + days * DAY));
const statusOf = async (path) => (await api.request("GET", path)).status;
const evidenceOf = (cluster) => statusOf(`/shuffles/evidence?cluster=${cluster}&appId=app&shuffleId=0`);
const countOf = async (path, cluster) => (await api.list(path, { cluster })).length;

async function tablesWithRows() {
  const names: string[] = [];
  for (const { name } of (await api.get("/storage")).tables) {
    if ((await db().$queryRawUnsafe<unknown[]>(`SELECT 1 FROM ${name} LIMIT 1`)).length > 0) names.push(name);
  }
  return names.sort();
}

test("bulk goes first and charts last, counted from arrival, and what backs an incident stays", async () => {
  // Older than records are kept, but it arrives today.
  const time = Date.now() - 100 * DAY;
  await api.ingest([...reportsOf("healthy", time, false), ...reportsOf("faulty", time, true)]);
  const [healthy, faulty] = [await verdictsOf(api, "healthy"), await verdictsOf(api, "faulty")];
  const chart = () => chartTotals(api, "/shuffles/mismatches", time, "healthy");
  const stored = await tablesWithRows();

  await pruneAfter(2);
  expect(await verdictsOf(api, "healthy")).toEqual(healthy);
  expect(await evidenceOf("healthy")).toBe(200);
  expect(await tablesWithRows()).toEqual(expect.arrayContaining(stored));

  await pruneAfter(4);
  expect(await evidenceOf("healthy")).toBe(410);
  expect(await verdictsOf(api, "healthy")).toEqual({ ...healthy, queries: [] });

  await pruneAfter(31);
  expect(await statusOf("/shuffles/healthy/app/0")).toBe(404);
  expect(await countOf("/migrations", "healthy")).toBe(1);
  expect(await chart()).not.toEqual([]);

  await pruneAfter(401);
  expect(await chart()).toEqual([]);
  for (const path of ["/migrations", "/routing/tables", "/sources"]) expect(await countOf(path, "healthy")).toBe(0);
  expect(await verdictsOf(api, "faulty")).toEqual(faulty);
  expect(await evidenceOf("faulty")).toBe(200);

  for (const { id } of await api.list("/incidents")) await api.post(`/incidents/${id}/resolve`);
  await pruneAfter(29);
  expect(await evidenceOf("faulty")).toBe(200);
  // The first sweep takes the incidents, and the next what they held on to.
  await pruneAfter(401);
  await pruneAfter(401);
  const aRowForEachCluster = ["cluster_engines", "cluster_reports", "source_watch"];
  expect((await tablesWithRows()).filter((name) => !aRowForEachCluster.includes(name))).toEqual([]);
});

test("a backlog goes in small batches, with ingest going on beside each", async () => {
  const table = pinotTable("backlog", 10, Date.now());
  await api.ingest([
    ...shuffleRecords({ cluster: "backlog", appId: "app", mappers: 1, partitions: 12_000 }),
    table.snapshot(),
    ...range(12_000).map((id) => table.query(id, 2)),
  ]);
  const cutoff = new Date();
  const batches: number[] = [];
  let sent = 0;
  const watched = features.map((feature) => ({
    ...feature,
    async prune(cutoffs) {
      const [rows = 0] = await Promise.all([feature.prune?.(cutoffs), api.ingest(table.query(20_000 + sent++, 2))]);
      batches.push(rows);
      return rows;
    },
  }));
  await pruneInTurn(watched, { bulk: new Date(0), records: cutoff, charts: new Date(0) });
  expect(await statusOf("/shuffles/backlog/app/0")).toBe(404);
  expect(Math.max(...batches)).toBeLessThanOrEqual(5000);
  const kept = await api.list("/routing/queries", { cluster: "backlog" });
  expect(kept.filter(({ requestId }) => Number(requestId) >= 20_000)).toHaveLength(sent);
}, 120_000);

test("the job goes on with a backlog at once, and past a feature that fails", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  let backlog = 5;
  const failing = vi.fn(() => Promise.reject(new Error("no room")));
  async function slow() {
    vi.advanceTimersByTime(2000);
    return backlog && backlog--;
  }
  const job = retentionJob([failing, slow].map((prune) => ({ endpoints: [], prune })));
  try {
    vi.advanceTimersByTime(60_000);
    await expect(job.run()).rejects.toThrow("no room");
    await job.run();
    expect(backlog).toBe(3);
    await job.run().then(job.run);
    expect([backlog, failing.mock.calls.length]).toEqual([0, 1]);
  } finally {
    vi.useRealTimers();
  }
});

test("what is stored is shown, with the periods", async () => {
  const { keepDays, bytes, tables } = await api.get("/storage");
  expect(keepDays).toEqual({ bulk: 3, records: 30, charts: 400 });
  expect(Number(bytes)).toBe(tables.reduce((sum, table) => sum + Number(table.bytes), 0));
  expect(Number(tables.find(({ name }) => name === "routing_queries").bytes)).toBeGreaterThan(1_000_000);
});
