import fc from "fast-check";
import { expect, test } from "vitest";
import { db } from "@/lib/db/client";
import { routingArea } from "@/lib/routing/area";
import { loadCatalog } from "@/lib/routing/store/catalogs";
import { tableIdOf } from "@/lib/routing/store/tables";
import { forgetVersions } from "@/lib/routing/store/versions";
import { runWork } from "@/lib/work";
import { testServer } from "../support/server";
import { CONSUMING, MINUTE, done, federation } from "./federation";

const api = await testServer();

const changes = (f, minutes, baseMinutes, more) =>
  f.snapshot(minutes, { type: "routing.snapshotChanges", baseTime: f.at(baseMinutes), segments: {}, ...more });

async function segmentsAt(f, minutes) {
  const catalog = await loadCatalog(db(), { cluster: f.local, table: "trips", time: f.at(minutes) });
  const segments = catalog.snapshot(f.local, "trips", "REALTIME").version.all.list(null);
  return Object.fromEntries(segments.map(({ name, record }) => [name, record]));
}

test("any past table comes back as it was, whatever the order of arrival", async () => {
  const record = fc.constantFrom(null, CONSUMING, done(1, 2), done(1, 3));
  const table = fc.dictionary(fc.constantFrom("a", "b", "c", "d", "constructor"), record, { noNullPrototype: true });
  const arrivals = fc.uniqueArray(fc.tuple(fc.nat(20), table), {
    selector: ([minutes]) => minutes,
    minLength: 2,
    maxLength: 6,
  });
  await fc.assert(
    fc.asyncProperty(arrivals, fc.boolean(), async (snapshots, isCold) => {
      const f = federation();
      for (const [minutes, segments] of snapshots) {
        await api.ingest(f.snapshot(minutes, { segments }));
        if (isCold) forgetVersions();
      }
      for (const [minutes, segments] of snapshots) expect(await segmentsAt(f, minutes + 0.5)).toEqual(segments);
    }),
    { seed: 2, numRuns: 20 },
  );
}, 60_000);

test("changes build on their base, and a repeat is a duplicate", async () => {
  const f = federation();
  const records = [
    changes(f, 2, 1, { removed: ["b"], segmentCount: 2 }),
    changes(f, 1, 0, { segments: { a: done(1, 2), c: CONSUMING }, segmentCount: 3 }),
    f.snapshot(0, { segments: { a: CONSUMING, b: null } }),
  ];
  expect(await api.ingest(records)).toMatchObject({ accepted: 3 });
  forgetVersions();
  expect(await api.ingest(records)).toMatchObject({ duplicates: 3 });
  expect(await segmentsAt(f, 2)).toEqual({ a: done(1, 2), c: CONSUMING });
});

test("a change of many segments is read back whole, and once for readers that ask together", async () => {
  const f = federation();
  const many = (tag, length) => Object.fromEntries(Array.from({ length }, (_, index) => [`${tag}${index}`, null]));
  await api.ingest([
    f.snapshot(0, { segments: many("a", 6000) }),
    changes(f, 1, 0, { segments: many("b", 21_000), removed: ["a0"], pruners: [] }),
  ]);
  forgetVersions();
  const moment = { cluster: f.local, table: "trips", time: f.at(2) };
  const catalogs = await Promise.all([loadCatalog(db(), moment), loadCatalog(db(), moment)]);
  const [first, second] = catalogs.map((catalog) => catalog.snapshot(f.local, "trips", "REALTIME").version);
  expect([first.all.size, first.settings.pruners, first === second]).toEqual([26_999, [], true]);
}, 60_000);

test("changes with no base, or that do not add up, ask for a full snapshot", async () => {
  const f = federation();
  const { body } = await api.request("POST", "/ingest", [
    f.snapshot(0),
    changes(f, 2, 1),
    changes(f, 3, 0, { segmentCount: 629 }),
  ]);
  const asked = { pointer: "#/baseTime", detail: expect.stringContaining("send a full routing.snapshot") };
  expect(body.rejected).toMatchObject([asked, asked]);
});

test("a snapshot that was rolled back leaves nothing behind", async () => {
  const f = federation();
  await api.ingest(f.snapshot(0, { segments: { a: null } }));
  const lost = routingArea.records[0].parse(f.snapshot(1, { segments: { b: null } }));
  const failing = runWork(async (work) => {
    await routingArea.store(work, [lost]);
    throw new Error("rolled back");
  });
  await expect(failing).rejects.toThrow("rolled back");
  expect((await api.request("POST", "/ingest", changes(f, 2, 1))).status).toBe(422);
  expect(await segmentsAt(f, 3)).toEqual({ a: null });
});

test("a day of per-minute snapshots of 100,000 segments takes under three times the space of one", async () => {
  const f = federation();
  const firstMinute = -1440;
  const nameOf = (index) => `trips__${index % 10}__${Math.floor(index / 10)}__${20261001 + (index >> 10)}T0000Z`;
  const committed = (index) => {
    const start = f.at(firstMinute) + Math.floor((index - 99_990) / 10) * MINUTE + ((index * 7919) % 997);
    return done(start, start + MINUTE - 1);
  };
  const span = (from, to, recordOf) =>
    Array.from({ length: to - from }, (_, offset) => [nameOf(from + offset), recordOf(from + offset)]);
  const upTo = (from, end) =>
    Object.fromEntries([...span(from, end - 10, committed), ...span(end - 10, end, () => CONSUMING)]);
  async function bytesUsed() {
    const [{ bytes }] = await db().$queryRaw`
      SELECT (pg_total_relation_size('routing_snapshots') + pg_total_relation_size('routing_versions'))::float8 AS bytes`;
    return bytes;
  }

  const empty = await bytesUsed();
  await api.ingest(f.snapshot(firstMinute, { segments: upTo(0, 100_000) }));
  const one = (await bytesUsed()) - empty;
  const day = Array.from({ length: 1440 }, (_, minute) => {
    const [gone, end] = [10 * minute, 100_010 + 10 * minute];
    const removed = span(gone, gone + 10, () => null).map(([name]) => name);
    return changes(f, firstMinute + minute + 1, firstMinute + minute, {
      segments: upTo(end - 20, end),
      removed,
      segmentCount: 100_000,
    });
  });
  await api.ingest(day);
  expect(((await bytesUsed()) - empty) / one).toBeLessThan(3);

  forgetVersions();
  const noon = await segmentsAt(f, firstMinute + 720);
  expect([noon[nameOf(7199)], noon[nameOf(7200)], noon[nameOf(107_199)]]).toEqual([
    undefined,
    committed(7200),
    CONSUMING,
  ]);
}, 180_000);

test("retention drops healthy queries first, then old history, and keeps the snapshot in force", async () => {
  const f = federation();
  const id = tableIdOf(f.local, "trips");
  const replaced = (tag) => Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`${tag}${index}`, null]));
  await api.ingest([
    f.snapshot(-2, { segments: replaced("a") }),
    f.snapshot(-1, { segments: replaced("b") }),
    f.snapshot(0),
  ]);
  await api.ingest([f.query(1, 54), f.query(2, 630), f.probe(3, { segments: ["trips_0_50"] })]);
  const [never, now] = [new Date(0), new Date(Date.now() + 1)];
  async function prune(cutoffs) {
    while (await routingArea.prune({ bulk: never, records: never, charts: never, ...cutoffs }));
    return (await api.list("/routing/queries", { cluster: f.local })).map(({ verdict }) => verdict);
  }

  expect(await prune({ bulk: new Date(f.at(10)), records: new Date(f.at(10)) })).toEqual(["ok", "inflated"]);
  expect(await prune({ bulk: now })).toEqual(["inflated"]);
  expect(await prune({ bulk: now, records: now })).toEqual([]);
  expect(await db().routingSnapshot.count({ where: { subjectId: id } })).toBe(1);
  expect(await db().routingVersion.count({ where: { subjectId: id } })).toBeLessThan(3);
  forgetVersions();
  expect(await segmentsAt(f, 5)).toEqual(f.aged(0, 104));
  await prune({ bulk: now, records: now, charts: now });
  expect((await api.request("GET", `/routing/tables/${f.local}/trips`)).status).toBe(404);
}, 60_000);
