import { expect, test } from "vitest";
import { routingArea } from "@/lib/routing/area";
import { demoRecords } from "@/lib/routing/demo";
import { recheckMarked } from "@/lib/routing/store/rejudge";
import { testServer } from "../support/server";
import { CONSUMING, done, federation, MINUTE } from "./federation";

const api = await testServer();

const brokersOf = (f, table) => api.list(`/routing/tables/${f.local}/${table}/brokers`);
const stuckOf = async (f, table) => (await api.get(`/routing/tables/${f.local}/${table}`)).stuck;
const names = (f, from, to) => Object.keys(f.aged(from, to)).sort();
const thrice = (minutes, make) => [0, 0.1, 0.2].map((offset) => make(minutes + offset));

test("a local probe names what is stuck, and the command fits it", async () => {
  const f = federation();
  await api.ingest([
    ...f.setUp,
    f.probe(1, { segments: [...names(f, 0, 0), "made_since", "trips_0_30", "trips_1_30"] }),
  ]);
  expect(await stuckOf(f, "trips_REALTIME")).toMatchObject([
    { cluster: f.local, segments: ["trips_0_30", "trips_1_30"], inferred: false },
  ]);
  expect(await stuckOf(f, "trips_OFFLINE")).toEqual([]);
  expect((await brokersOf(f, "trips"))[0].diagnosis).toMatchObject({
    causes: [{ cause: "lost_refresh", count: 2 }],
    remedy: { command: "curl -X PUT http://b1:8099/routing/trips_REALTIME" },
  });

  await api.ingest(f.probe(2, { segments: ["trips_0_30"], brokerUrl: "https://user:secret@b1.example/" }));
  expect((await brokersOf(f, "trips"))[0].diagnosis.remedy.command).toBe(
    "curl -X PUT https://b1.example/routing/refresh/trips_REALTIME/trips_0_30",
  );
});

test("a command keeps odd names as text", async () => {
  const f = federation();
  const segment = "a'; $(b)";
  await api.ingest([
    f.snapshot(0, { segments: { [segment]: done(1, 2) } }),
    f.probe(1, { broker: "b; c", segments: [segment] }),
  ]);
  expect((await brokersOf(f, "trips"))[0].diagnosis.remedy.command).toBe(
    `curl -X PUT "$BROKER_URL"'/routing/refresh/trips_REALTIME/a'\\''%3B%20%24(b)'`,
  );
});

test("a remote count points at the newest commits, and only the newest probe counts", async () => {
  const f = federation();
  await api.ingest([...f.setUp, f.probe(2, { table: "allTrips", remoteCount: 24 })]);
  await api.ingest(f.probe(1, { table: "allTrips", remoteCount: 600 }));
  expect(await stuckOf(f, "allTrips")).toMatchObject([{ cluster: f.remote, segments: names(f, 1, 3), inferred: true }]);
});

test("from a query alone: the cause, its growth, and what a restart or the fix would give", async () => {
  const f = federation();
  await api.ingest([...f.setUp, ...thrice(1, (minutes) => f.federated(minutes, 684))]);
  const [{ state, diagnosis }] = await brokersOf(f, "allTrips");
  expect(state).toBe("stuck");
  expect(diagnosis).toMatchObject({
    headline: "684 queried, 108 needed, 576 extra from the remote cluster; restart this broker",
    remedy: { action: "restart", command: null },
    causes: [{ cause: "cached_while_consuming", count: 624 }],
    ...{ startSource: "estimated", growthPerHour: 6, afterRestart: 108, withFix: 108 },
  });

  const { timeline } = await api.get(`/routing/queries/${f.local}/Broker_b1_8099/${diagnosis.requestId}`);
  expect(timeline.lanes.map(({ totals }) => totals)).toEqual([
    { needed: 48, stuck: 0, pruned: 576, consuming: 6, undated: 0 },
    { needed: 48, stuck: 576, pruned: 0, consuming: 6, undated: 0 },
  ]);
  for (const { buckets, totals } of timeline.lanes) {
    for (const kind of ["needed", "stuck", "pruned"])
      expect(buckets.reduce((sum, bucket) => sum + bucket[kind], 0)).toBe(totals[kind]);
  }
});

test("a count alone marks no local segment as stuck", async () => {
  const f = federation();
  await api.ingest([f.snapshot(0), ...thrice(1, (minutes) => f.query(minutes, 84))]);
  const [{ diagnosis }] = await brokersOf(f, "trips");
  const { timeline } = await api.get(`/routing/queries/${f.local}/Broker_b1_8099/${diagnosis.requestId}`);
  expect(timeline).toMatchObject({ unplaced: 30, lanes: [{ expected: 54, totals: { stuck: 0 } }] });
  expect(await api.get(`/routing/tables?cluster=${f.local}`)).toMatchObject({
    counts: { stuck: 1, healthy: 0 },
    items: [{ codes: ["SEGMENTS_STUCK"] }],
  });
});

test("the replay tells each cause apart", async () => {
  const f = federation();
  const old = done(f.at(-600), f.at(-590));
  const remote = (minutes, segments) =>
    f.snapshot(minutes, { cluster: f.remote, segments: { sound: old, ...segments } });
  await api.ingest([f.snapshot(0), f.logicalTable]);
  await api.ingest(remote(0, { ordinary: CONSUMING, uploadedAgain: old }));
  await api.ingest(
    remote(2, {
      ordinary: old,
      uploadedAgain: old,
      late: null,
      pauseless: { "segment.realtime.status": "COMMITTING" },
    }),
  );
  await api.ingest(remote(3, { ordinary: old, uploadedAgain: done(1, 2), late: old, pauseless: old, missed: old }));
  await api.ingest(f.probe(4, { table: "allTrips", remoteCount: 4, brokerStartedAt: f.at(1) }));
  const [{ diagnosis }] = await brokersOf(f, "allTrips");
  expect(Object.fromEntries(diagnosis.causes.map(({ cause, count }) => [cause, count]))).toEqual({
    cached_while_consuming: 2,
    null_record: 1,
    online_before_metadata: 1,
    stale_reupload: 1,
  });
  expect(diagnosis).toMatchObject({ startSource: "reported", predicted: 4, withFix: 0 });
});

test("new evidence shows whether the remedy worked, and whether it lasted", async () => {
  const f = federation();
  const stateAfter = async (records) => {
    await api.ingest(records);
    return (await brokersOf(f, "allTrips"))[0];
  };
  await api.ingest([...f.setUp, ...thrice(1, (minutes) => f.federated(minutes, 684))]);
  expect(await stateAfter(f.federated(2, 108))).toMatchObject({
    state: "recovering",
    goodReadings: 1,
    diagnosis: null,
  });
  expect(await stateAfter([f.federated(3, 108), f.federated(4, 108)])).toMatchObject({
    state: "cleared",
    recovery: { excess: 576, at: new Date(f.at(2)).toISOString() },
  });
  expect(await stateAfter(thrice(5, (minutes) => f.federated(minutes, 130)))).toMatchObject({
    state: "returned",
    diagnosis: { startSource: "restart_seen" },
  });
});

test("the demo day has one federation fixed and one stuck, and can be removed", async () => {
  const now = Date.now();
  await api.ingest([...demoRecords(now)]);
  await recheckMarked(Infinity);
  const tables = await api.list("/routing/tables", { cluster: "demo:*" });
  expect(tables.map(({ table, status }) => `${table} ${status}`)).toEqual([
    "allTrips stuck",
    "orders stuck",
    "clicks pruner_off",
    "payments healthy",
    "trips healthy",
    "trips silent",
  ]);
  expect(await brokersOf({ local: "demo:east" }, "allTrips")).toMatchObject([
    {
      state: "stuck",
      diagnosis: {
        headline: expect.stringContaining("684 queried, 108 needed"),
        predicted: 624,
        remedy: { command: "kubectl delete pod pinot-broker-1 --namespace east" },
      },
    },
    { state: "cleared" },
  ]);
  const chart = await api.get("/routing/inflation", { cluster: "demo:*", from: String(now - 600 * MINUTE) });
  expect(chart.series[0].name).toBe("allTrips");
  expect(Math.max(...chart.series[0].points)).toBeGreaterThan(6);

  for (const cluster of ["demo:east", "demo:west"]) await routingArea.removeCluster(cluster);
  expect(await api.list("/routing/queries", { cluster: "demo:*" })).toEqual([]);
}, 120_000);
