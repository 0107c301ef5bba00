import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

import { db } from "@/lib/db/client";
import { migrationArea } from "@/lib/migration/area";
import { demoRecords } from "@/lib/migration/demo";
import { STATUSES } from "@/lib/migration/rules/judge";

import { newCluster, testServer } from "../support/server";
import { committed, filesOf, planOf, v1, v2 } from "./checkpoints";

const api = await testServer();
const START = Date.now() - 30 * 60_000;
const NAMES = ["payments", "refunds", "adjustments"];

function newCheckpoint(location = "s3a://lake/orders", cluster = newCluster()) {
  const at = (second) => ({ cluster, location, time: START + second * 1000 });
  return {
    cluster,
    scan: (second, files, more) => ({ type: "migration.checkpoint", ...at(second), files, ...more }),
    plan: (second, names, more) => ({ type: "migration.plan", ...at(second), ...planOf(names, more) }),
    read: async () => (await api.list("/migrations", { cluster, location }))[0],
    incidents: () => api.list("/incidents", { cluster }),
  };
}

const withoutIdentity = ({ id, cluster, ...verdict }) => verdict;

/** A query that is upgraded in batch 20 and goes back in batch 150. Each scan shows two batches. */
const longRun = ({ scan }) =>
  Array.from({ length: 200 }, (_, batch) => {
    const text = (number) =>
      number < 20 ? v1([String(number)]) : v2({ a: String(number < 150 ? number - 1 : number - 100) });
    return scan(batch, committed(batch, [text(batch), text(batch + 1)]));
  });

describe("delivery", () => {
  test("any order and grouping gives the same verdict", async () => {
    const recordsFor = ({ scan, plan }) => [
      scan(0, committed(2, [v1(["1", "5"]), v1(["2", "6"])])),
      plan(1, ["b", "a"]),
      plan(2, ["a", "b"]),
      scan(3, committed(4, [v2({ a: "2", b: "6" })])),
      scan(4, committed(90, [v2({ a: "50", b: "60" }), v2({ a: "51", b: "61" })])),
      scan(5, committed(200, [v2({ a: "7", b: "70" }), v2({ a: "8", b: "71" })])),
      scan(6, committed(200, [null, null])),
    ];
    const inOrder = newCheckpoint();
    await api.ingest(recordsFor(inOrder));
    const expected = withoutIdentity(await inOrder.read());
    expect(expected).toMatchObject({
      status: "v2_named",
      verification: "verified",
      drifts: [{ code: "OFFSET_WENT_BACK" }],
    });

    const order = fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6], { minLength: 7 });
    const property = fc.asyncProperty(order, fc.integer({ min: 1, max: 3 }), async (places, size) => {
      const checkpoint = newCheckpoint();
      const records = places.map((place) => recordsFor(checkpoint)[place]);
      while (records.length > 0) await api.ingest(records.splice(0, size));
      expect(withoutIdentity(await checkpoint.read())).toEqual(expected);
    });
    await fc.assert(property, { seed: 5, numRuns: 12 });
  });

  test("a late scan takes its place in a long history", async () => {
    const [whole, late] = [newCheckpoint(), newCheckpoint()];
    await api.ingest(longRun(whole));
    const scans = longRun(late);
    await api.ingest(scans.filter((_, batch) => ![18, 19, 20, 70].includes(batch)));
    expect((await late.read()).verification).toBe("unverifiable");
    for (const batch of [70, 20, 19, 18]) await api.ingest(scans[batch]);
    expect(withoutIdentity(await late.read())).toEqual(withoutIdentity(await whole.read()));
  });

  test("a replay is a duplicate, and unchanged files are stored once", async () => {
    const { scan, plan, read } = newCheckpoint();
    const files = filesOf("real/v1-three-sources");
    const first = [scan(0, files), plan(0, NAMES, { config: { "spark.hadoop.fs.s3a.secret.key": "hunter2" } })];
    await api.ingest(first);
    const where = { subjectId: (await read()).id };
    const stored = await db().checkpointText.count({ where });
    expect(await api.ingest(first)).toMatchObject({ accepted: 0, duplicates: 2 });
    await api.ingest(scan(30, { ...files, "offsets/.4.tmp": "v1" }));
    expect(await db().checkpointText.count({ where })).toBe(stored);
    expect((await db().checkpointPlan.findFirst({ where })).plan).not.toContain("hunter2");
  });

  test("odd bytes and names survive, and limits are named", async () => {
    const { scan, read } = newCheckpoint();
    await api.ingest(scan(0, committed(0, [v2({ "a\0\ud800": "1", ["__proto__"]: "2" }), v2({ ["__proto__"]: "3" })])));
    expect(Object.entries((await read()).facts.offsets)).toEqual([["__proto__", "3"]]);
    const { body } = await api.request("POST", "/ingest", scan(1, { "offsets/2": v1(Array(1500).fill("1")) }));
    expect(body.rejected).toMatchObject([{ pointer: "#/files/offsets~12", detail: "must have at most 1000 sources" }]);
  });
});

describe("incidents", () => {
  const statesOf = async ({ incidents }) => (await incidents()).map(({ state }) => state);

  test("damage opens one; an unread or empty scan leaves it; a repair resolves it", async () => {
    const checkpoint = newCheckpoint();
    const scans = [committed(0, [""]), committed(0, [null]), {}];
    for (const [second, files] of scans.entries()) {
      await api.ingest(checkpoint.scan(second, files));
      expect(await statesOf(checkpoint)).toEqual(["open"]);
    }
    await api.ingest(checkpoint.scan(3, committed(0, [v1(["7"])])));
    expect(await statesOf(checkpoint)).toEqual(["resolved"]);
  });

  test.each([
    ["a rewind", committed(0, [v1(["9"]), v1(["2"])])],
    ["a swap", filesOf("constructed/upgrade-swapped")],
  ])("%s waits for a person, and the same files do not reopen it", async (_, files) => {
    const checkpoint = newCheckpoint();
    for (const record of [checkpoint.scan(0, files), checkpoint.plan(1, NAMES), checkpoint.scan(2, files)])
      await api.ingest(record);
    const [incident] = await checkpoint.incidents();
    expect(incident).toMatchObject({ state: "open", severity: "critical" });
    await api.post(`/incidents/${incident.id}/resolve`);
    await api.ingest(checkpoint.scan(3, files));
    expect(await statesOf(checkpoint)).toEqual(["resolved"]);
  });
});

describe("the fleet", () => {
  test("a cluster's engine applies to plans without one, whichever came first", async () => {
    const { cluster, scan, plan, read } = newCheckpoint();
    await api.ingest([scan(0, filesOf("real/v1-three-sources")), plan(1, NAMES, { engine: undefined })]);
    expect(await read()).toMatchObject({ status: "v1_unassessed", gaps: ["ENGINE_UNDECLARED"] });
    await api.post("/migrations/engine", { cluster, engine: { canUpgrade: true } });
    await api.ingest({ type: "migration.engine", cluster, time: START, engine: { canUpgrade: false } });
    expect((await api.get("/migrations/summary", { cluster })).statuses).toEqual([{ status: "v1_ready", count: 1 }]);
  });

  test("the export runs no formula, and imports again once filled in", async () => {
    const { cluster, scan, read } = newCheckpoint("=HYPERLINK(1)");
    await api.ingest(scan(0, filesOf("real/v1-three-sources"), { queryName: " @a;=b" }));
    const { text } = await api.request("GET", `/migrations/export?cluster=${cluster}`);
    const [row] = parse(text, { bom: true, columns: true });
    expect(row).toMatchObject({ location: "'=HYPERLINK(1)", query_name: "'@a;'=b", suggested_names: NAMES.join("; ") });

    const filled = text.replace(/,{7}\r\n$/, `,"${row.suggested_names}",,TRUE,,2,TRUE,TRUE\r\n`);
    expect(await api.post("/migrations/plans", filled)).toEqual({ imported: 1, blank: 0, rejected: [] });
    expect((await read()).status).toBe("v1_ready");
  });

  test("a copy is pointed out, until it is removed", async () => {
    const original = newCheckpoint();
    const copy = newCheckpoint("s3a://lake/copy", original.cluster);
    const files = committed(0, [v1(["1"])], original.cluster);
    await api.ingest([original.scan(0, files), copy.scan(0, files)]);
    const pathOf = async ({ read, cluster }) => `/migrations/${cluster}/${(await read()).id}`;
    expect((await api.get(await pathOf(original))).sharesQueryIdWith).toMatchObject([{ location: "s3a://lake/copy" }]);
    await api.delete(await pathOf(copy));
    expect((await api.get(await pathOf(original))).sharesQueryIdWith).toEqual([]);
  });

  test("the demo has every status, pages by every sort, and charts its progress", async () => {
    await api.ingest(demoRecords(Date.now()));
    const cluster = "demo:*";
    const all = await api.list("/migrations", { cluster });
    expect([...new Set(all.map(({ status }) => status))]).toEqual(STATUSES.filter((status) => status !== "unknown"));
    expect(all.filter(({ drifts }) => drifts.length > 0).map(({ queryName }) => queryName)).toEqual([
      "device-telemetry",
    ]);
    for (const sort of ["status", "location", "scanned"]) {
      expect(new Set((await api.list("/migrations", { cluster, sort, limit: "6" })).map(({ id }) => id)).size).toBe(
        all.length,
      );
    }
    const { series } = await api.get("/migrations/progress", { cluster, from: "now-24h", to: "now" });
    const { points } = series.find(({ name }) => name === "v2");
    expect([...new Set(points)]).toEqual([null, 0, 1, 2, 3, 4, 5]);

    await migrationArea.removeCluster("demo:west");
    expect(await api.list("/migrations", { cluster: "demo:west" })).toEqual([]);
  });
});

test("retention drops scans, and neither it nor judging again loses a verification", async () => {
  const [healthy, alarming] = [newCheckpoint(), newCheckpoint()];
  await api.ingest([healthy.plan(0, ["a"]), ...longRun(healthy).slice(0, 140), ...longRun(alarming)]);
  const before = await healthy.read();
  const countScans = async ({ read }) => db().checkpointScan.count({ where: { subjectId: (await read()).id } });
  const prune = async (cutoffs) => {
    while (
      (await migrationArea.prune({ bulk: new Date(0), records: new Date(0), charts: new Date(0), ...cutoffs })) > 0
    );
  };

  await prune({ bulk: new Date(Date.now() - 10 * 60_000) });
  expect(await countScans(healthy)).toBe(140);
  await prune({ bulk: new Date(Date.now() + 1000) });
  expect([await countScans(healthy), await countScans(alarming)]).toEqual([13, 200]);
  await db().checkpoint.update({ where: { subjectId: before.id }, data: { track: null, status: "empty" } });
  await migrationArea.rejudge();
  expect(await healthy.read()).toEqual({ ...before, verification: "verified" });
  expect((await api.request("POST", "/ingest", longRun(healthy)[3])).body.detail).toContain("retention");

  await prune({ charts: new Date(Date.now() + 1000) });
  expect([await healthy.read(), await countScans(alarming)]).toEqual([undefined, 200]);
});

test("a plan that gives a path meets the scan of its file: URI, and the finding names the batch", async () => {
  const byPath = newCheckpoint("/mnt/checkpoints/orders");
  const byUri = newCheckpoint("file:/mnt/checkpoints/orders", byPath.cluster);
  const swapped = committed(0, [v1(["1", "5"]), v2({ payments: "5", refunds: "1" })]);
  await api.ingest([byPath.plan(0, ["payments", "refunds"]), byUri.scan(1, swapped)]);
  expect(await api.list("/migrations", { cluster: byPath.cluster })).toHaveLength(1);
  expect([(await byPath.read()).status, (await byUri.read()).status]).toEqual(["upgrade_failed", "upgrade_failed"]);
  expect((await byUri.incidents())[0].advice).toContain("offsets/1, and no later batch has committed");
});
