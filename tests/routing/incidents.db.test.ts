import { expect, test } from "vitest";
import { routingArea } from "@/lib/routing/area";
import { recheckMarked } from "@/lib/routing/store/rejudge";
import { testServer } from "../support/server";
import { done, federation } from "./federation";

const api = await testServer();

/** Sends reports a few seconds apart, and gives the states of the cluster's incidents. */
function story() {
  const f = federation();
  let minutes = 1;
  const incidents = () => api.list("/incidents", { cluster: f.local });
  async function send(...makers) {
    await api.ingest(makers.map((make) => make((minutes += 0.05))));
    return (await incidents()).map(({ state }) => state);
  }
  const federated = (count, more?) => (at) => f.federated(at, count, more);
  return { f, send, incidents, federated, bad: federated(684), good: federated(108) };
}

test("inflation opens after three in a row, and resolves when every broker has three good ones", async () => {
  const { f, send, incidents, federated, bad, good } = story();
  const [otherBad, otherGood] = [684, 108].map((count) => federated(count, { broker: "b2" }));
  await api.ingest(f.setUp);
  expect(await send(bad, good, bad, bad)).toEqual([]);
  expect(await send(otherGood, bad, otherBad, otherBad, otherBad)).toEqual(["open"]);
  expect((await incidents())[0].title).toContain("684 queried, 108 needed, 576 extra from the remote cluster");
  expect(await send(good, good, good, otherGood, otherGood)).toEqual(["open"]);
  expect(await send(otherGood)).toEqual(["resolved"]);
});

test("queries that could not show the fault neither hide it nor resolve it", async () => {
  const { f, send, federated, bad } = story();
  const withFilter = (filter) => ({ sql: f.federatedSql.replace(/WHERE.*/, filter) });
  const blind = [
    federated(1260, withFilter("")),
    federated(612, withFilter(`WHERE ts >= ${f.startOf(50)}`)),
    (at) => f.query(at, 54, { sql: f.sql.replace("trips", "allTrips") }),
  ];
  const twentyHoursStuck = federated(54 + 126);
  await api.ingest(f.setUp);
  expect(await send(twentyHoursStuck, ...blind, twentyHoursStuck, ...blind, twentyHoursStuck)).toEqual(["open"]);
  expect(await send(...blind, ...blind, ...blind)).toEqual(["open"]);
  expect(await send(bad)).toEqual(["open"]);
});

test("probes and queries of one table share an incident", async () => {
  const { f, send } = story();
  const probe = (segments) => (at) => f.probe(at, { segments });
  await api.ingest(f.setUp);
  expect(await send(probe(["trips_0_50"]), (at) => f.query(at, 70), probe(["trips_0_50"]))).toEqual(["open"]);
  expect(await send(probe([]), (at) => f.query(at, 54), probe([]))).toEqual(["resolved"]);
});

test("queries that cannot be judged open one incident, which their late snapshot resolves", async () => {
  const { f, send, incidents, good } = story();
  expect(await send(good, good, good)).toEqual(["open"]);
  expect((await incidents())[0].heldUntil).not.toBeNull();
  await api.ingest(f.setUp);
  await recheckMarked(Infinity);
  expect(await incidents()).toMatchObject([{ state: "resolved" }]);
});

test("short counts and missing rows are incidents of their own", async () => {
  const { f, send } = story();
  const short = (at) => f.query(at, 10);
  const lossy = (at) =>
    f.query(at, 612, { broker: "b2", sql: `SELECT * FROM trips WHERE NOT (ts >= ${f.startOf(3)} AND city = 'x')` });
  await api.ingest(f.setUp);
  expect(await send(short, short, short, lossy, lossy, lossy)).toEqual(["open", "open"]);
  const [worst] = await api.list(`/routing/tables/${f.local}/trips/brokers`);
  expect(worst).toMatchObject({ state: "short", newest: { observed: 10, expected: 54 } });
});

test("probes that lag behind queries blind to their segment still open an incident, which those do not resolve", async () => {
  const { f, send } = story();
  const around = (at) => f.query(at, 12, { sql: `SELECT * FROM trips WHERE ts = ${f.startOf(50)}` });
  const probe = (at) => f.probe(at - 0.12, { segments: ["trips_0_50"] });
  await api.ingest(f.setUp);
  for (let round = 0; round < 3; round++) {
    await send(around, around, around);
    await send(probe);
  }
  expect(await send(around, around, around)).toEqual(["open"]);
});

test.each([
  ["an upload", 10, 11, 66],
  ["a deletion", 11, 10, 60],
])("%s between two snapshots pages nobody", async (_, before, after, count) => {
  const { f, send, incidents } = story();
  const offline = (minutes, hours) =>
    f.snapshot(minutes, { table: "trips_OFFLINE", segments: { old: done(1, 2), ...f.aged(1, hours) } });
  const query = (at) => f.query(at, count, { sql: `SELECT * FROM trips WHERE ts >= ${f.startOf(20)}` });
  await api.ingest(offline(0, before));
  expect(await send(query, query, query)).toEqual(["open"]);
  expect((await incidents())[0].heldUntil).not.toBeNull();
  await api.ingest(offline(2, after));
  await recheckMarked(Infinity);
  expect(await incidents()).toMatchObject([{ state: "resolved" }]);
});

test("a query that loses rows is not hidden by other people's queries, and resolves once it has stopped", async () => {
  const { f, send } = story();
  const lossy = (at) =>
    f.query(at - 90, 612, { sql: `SELECT * FROM trips WHERE NOT (ts >= ${f.startOf(3)} AND city = 'x')` });
  const sound = (at) => f.query(at - 90, 54);
  const later = (at) => f.query(at, 54);
  await api.ingest([f.snapshot(-90), f.snapshot(0)]);
  expect(await send(lossy, sound, lossy, sound, lossy, sound, sound, sound)).toEqual(["open"]);
  expect(await send(later, later, later)).toEqual(["resolved"]);
});

test("a broker is healthy only while there are readings that could show otherwise", async () => {
  const { f } = story();
  const statusAfter = async (records) => {
    await api.ingest(records);
    const [{ state }] = await api.list(`/routing/tables/${f.local}/trips/brokers`);
    return [(await api.get(`/routing/tables/${f.local}/trips`)).status, state];
  };
  const unfiltered = (minutes) => f.query(minutes, 630, { sql: "SELECT * FROM trips" });
  expect(await statusAfter([f.snapshot(-90), unfiltered(-89)])).toEqual(["unchecked", "unchecked"]);
  expect(await statusAfter([f.query(-88, 54), f.probe(1, { segments: [] })])).toEqual(["silent", "silent"]);
  expect(await statusAfter([f.snapshot(2), f.query(3, 54)])).toEqual(["healthy", "healthy"]);
});

test("a table's thresholds decide", async () => {
  const { f, send, federated, bad } = story();
  await api.ingest(f.setUp);
  await api.put(`/routing/tables/${f.local}/allTrips/thresholds`, { openAfter: 1, minInflation: 2 });
  expect(await send(federated(200), federated(200), federated(200))).toEqual([]);
  expect(await send(bad)).toEqual(["open"]);
});

test("retention keeps what backs an incident, in the remote cluster too", async () => {
  const { f, send, bad } = story();
  await api.ingest([f.snapshot(-5, { cluster: f.remote }), ...f.setUp]);
  await send(bad, bad, bad);
  await api.ingest(f.snapshot(10, { cluster: f.remote, segments: {} }));
  const now = new Date(Date.now() + 1);
  while (await routingArea.prune({ bulk: now, records: now, charts: now }));
  const [{ broker, requestId }] = await api.list("/routing/queries", { cluster: f.local });
  const { timeline } = await api.get(`/routing/queries/${f.local}/${broker}/${requestId}`);
  expect(timeline.lanes[1].totals.stuck).toBe(576);
});
