import { describe, expect, test } from "vitest";
import { db } from "@/lib/db/client";
import { routingArea } from "@/lib/routing/area";
import { recheckMarked } from "@/lib/routing/store/rejudge";
import { testServer } from "../support/server";
import { CONSUMING, done, federation } from "./federation";

const api = await testServer();

const queriesOf = (f, more = {}) => api.list("/routing/queries", { cluster: f.local, ...more });
const unstated = (f) => ({ sql: f.sql.replace("trips", "allTrips") });
const where = (filter) => ({ sql: `SELECT * FROM trips WHERE ${filter}` });
const offline = (f, more = {}) =>
  f.snapshot(0, { table: "trips_OFFLINE", segments: f.aged(3, 104), timeBoundary: f.startOf(2) - 1, ...more });
const recent = (f) => f.snapshot(0, { segments: f.aged(0, 5) });
const oneCommit = (f) => ({ ...f.aged(0, 104), trips_0_0: done(f.at(0), f.at(1)), next: CONSUMING });
const withEmpty = (f) => ({ ...f.aged(0, 104), trips_0_1: { ...f.aged(1, 1).trips_0_1, "segment.total.docs": 0 } });

const STORIES = {
  "684 where 108 are needed": (f) => [
    [...f.setUp, f.federated(1, 684)],
    {
      verdict: "inflated",
      expectedByCluster: { [f.local]: 54, [f.remote]: 54 },
      findings: [{ code: "REMOTE_SEGMENTS_STUCK", count: 576, fault: "broker" }],
    },
  ],
  "more than the remote cluster explains": (f) => [
    [...f.setUp, f.federated(1, 700)],
    { findings: [{ code: "SEGMENTS_STUCK" }] },
  ],
  "every partition may have committed": (f) => [[...f.setUp, f.query(1, 60)], { verdict: "ok", expected: 54 }],
  "one beyond the slack": (f) => [[...f.setUp, f.query(1, 61)], { verdict: "inflated" }],
  "the next snapshot shows the one commit": (f) => [
    [...f.setUp, f.query(1, 55), f.snapshot(2, { segments: oneCommit(f) })],
    { verdict: "ok" },
  ],
  "the next snapshot shows too few commits": (f) => [
    [...f.setUp, f.query(1, 56), f.snapshot(2, { segments: oneCommit(f) })],
    { verdict: "inflated" },
  ],
  "a clock that may have been on either side of a segment's edge": (f) => [
    [...f.setUp, f.query(1, 60, where("ts >= ago('PT8H1M')")), f.snapshot(2)],
    { verdict: "ok", expected: 54 },
  ],
  "a database that only the broker's log names": (f) => [
    [
      ...f.setUp,
      f.snapshot(0, { table: "sales.trips_REALTIME", segments: f.aged(0, 2) }),
      f.query(1, 18, { sql: "SELECT * FROM trips", table: "sales.trips" }),
    ],
    { verdict: "ok", table: "sales.trips", expected: 18 },
  ],
  "too few": (f) => [[...f.setUp, f.query(1, 20)], { verdict: "short" }],
  "too few, as a server was silent": (f) => [[...f.setUp, f.query(1, 20, { partial: true })], { verdict: "ok" }],
  "too few, as segments were unavailable": (f) => [
    [...f.setUp, f.query(1, 20, { numSegmentsUnavailable: 34 })],
    { verdict: "ok" },
  ],
  "too few, under a partition pruner": (f) => [
    [
      f.snapshot(0, { pruners: ["Time", "Partition"], partitionColumns: ["City"] }),
      f.query(1, 9, { sql: `${f.sql} AND city = 'x'` }),
    ],
    { verdict: "ok", expected: 54 },
  ],
  "the empty pruner": (f) => [
    [f.snapshot(0, { pruners: ["empty", "time"], segments: withEmpty(f) }), f.query(1, 53)],
    { expected: 53 },
  ],
  "no time pruner": (f) => [
    [f.snapshot(0, { pruners: [] }), f.query(1, 630)],
    { verdict: "ok", findings: [{ code: "TIME_PRUNER_OFF", needed: 54, fault: "table" }] },
  ],
  "a filter that cannot be pruned, and what its rewrite would need": (f) => [
    [f.snapshot(0), f.query(1, 630, where(`toEpochSeconds(ts) > ${Math.floor(f.startOf(8) / 1000)} AND city = 'x'`))],
    { verdict: "ok", findings: [{ code: "FILTER_NOT_PRUNABLE", needed: 54, fault: "query" }] },
  ],
  "a hybrid table": (f) => [[offline(f), recent(f), f.query(1, 54)], { verdict: "ok", expected: 54 }],
  "a hybrid table with no boundary": (f) => [
    [offline(f, { timeBoundary: null }), recent(f), f.query(1, 36)],
    { expected: 36 },
  ],
  "one half of a hybrid table, by name": (f) => [
    [offline(f), recent(f), f.query(1, 36, { sql: f.sql.replace("trips", "TRIPS_offline") })],
    { expected: 36 },
  ],
  "a hybrid table that lost its offline half": (f) => [
    [
      offline(f, { time: f.at(-60) }),
      { ...offline(f), type: "routing.tableDropped", time: f.at(-50) },
      recent(f),
      f.query(1, 36),
    ],
    { verdict: "ok", expected: 36 },
  ],
  "a hybrid logical table takes its lowest boundary": (f) => [
    [
      offline(f),
      offline(f, { table: "older_OFFLINE", segments: {}, timeBoundary: String(f.startOf(6) - 1) }),
      recent(f),
      { ...f.logicalTable, physicalTables: ["trips_REALTIME", "trips_OFFLINE", "older_OFFLINE", "elsewhere_REALTIME"] },
      f.query(1, 48, unstated(f)),
    ],
    { expected: 12 + 36 },
  ],
  "federated, and nothing says so": (f) => [
    [...f.setUp, f.query(1, 108, unstated(f))],
    { reason: "route_unstated", expected: null },
  ],
  "more than the whole local table, so it must be federated": (f) => [
    [...f.setUp, f.query(1, 684, unstated(f))],
    { verdict: "inflated", federated: true, expected: 108 },
  ],
  "the option on a physical table": (f) => [
    [...f.setUp, f.query(1, 54, { multiCluster: true })],
    { reason: "pinot_refuses" },
  ],
  "no remote snapshot": (f) => [[f.snapshot(0), f.logicalTable, f.federated(1, 108)], { reason: "no_snapshot" }],
  "only a later snapshot": (f) => [[f.snapshot(2), f.query(1, 54)], { reason: "no_snapshot" }],
  "a stale snapshot": (f) => [[f.snapshot(0), f.query(16, 54)], { reason: "stale_snapshot", inflation: null }],
  "redacted SQL": (f) => [
    [f.query(1, 54, { sql: "REDACTED", table: "trips" })],
    { reason: "unreadable_sql", table: "trips" },
  ],
  "SQL that Postgres could not store": (f) => [
    [...f.setUp, f.query(1, 630, where("city = '\0\ud800'"))],
    { verdict: "ok" },
  ],
  "a multi-stage query that pruned nothing": (f) => [
    [...f.setUp, f.query(1, 630, { engine: "multiStage" })],
    { reason: "multi_stage", findings: [{ code: "MULTI_STAGE_UNPRUNED", count: 576 }] },
  ],
};

describe.each(["together", "one by one, last first"])("with the records sent %s", (way) => {
  test.each(Object.keys(STORIES))("%s", async (name) => {
    const f = federation();
    const [records, expected] = STORIES[name](f);
    for (const body of way === "together" ? [records] : records.toReversed()) await api.ingest(body);
    if (way !== "together") await recheckMarked(Infinity);
    expect(await queriesOf(f)).toMatchObject([expected]);
  });
});

test("a late snapshot corrects a long run of verdicts and their totals", async () => {
  const f = federation();
  await api.ingest([f.snapshot(0), f.logicalTable]);
  await api.ingest(Array.from({ length: 2500 }, (_, index) => f.federated(1 + index / 1000, 684)));
  await api.ingest(f.snapshot(0, { cluster: f.remote }));
  await expect.poll(async () => (await queriesOf(f, { verdict: "unknown" })).length, { timeout: 30_000 }).toBe(0);
  const [table] = await api.list("/routing/tables", { cluster: f.local, search: "all" });
  expect(table).toMatchObject({
    table: "allTrips",
    status: "stuck",
    queries: 2500,
    wasted: 2500 * 576,
    inflation: 684 / 108,
  });
  const shapes = await api.list(`/routing/tables/${f.local}/allTrips/shapes`);
  expect(shapes).toMatchObject([{ queries: 2500, wasted: 2500 * 576, codes: ["REMOTE_SEGMENTS_STUCK"] }]);
}, 60_000);

test("a request id counts once, whatever its SQL", async () => {
  const f = federation();
  const query = f.query(1, 54);
  expect(await api.ingest([...f.setUp, query, { ...query }])).toMatchObject({ accepted: 4, duplicates: 1 });
  expect(await api.ingest([...f.setUp, { ...query, sql: f.federatedSql }])).toMatchObject({
    accepted: 0,
    duplicates: 4,
  });
  expect(await api.list("/routing/tables", { cluster: f.local, search: "trips" })).toContainEqual(
    expect.objectContaining({ table: "trips", queries: 1 }),
  );
});

test("the list pages through ties, tables and verdicts in both directions", async () => {
  const f = federation();
  const queries = Array.from({ length: 12 }, (_, index) =>
    [f.query, f.federated][index % 2](1 + (index >> 2), [54, 684, 300][index % 3]),
  );
  await api.ingest([...f.setUp, ...queries]);
  const ids = async (more) => (await queriesOf(f, { limit: "5", ...more })).map(({ requestId }) => requestId);
  const sent = queries.map(({ requestId }) => requestId);
  expect(await ids({})).toEqual(sent);
  expect(await ids({ order: "newest" })).toEqual(sent.toReversed());
  expect(await ids({ search: "alltrips", from: String(f.at(3)) })).toEqual([sent[9], sent[11]]);
  expect(await ids({ search: "%" })).toEqual([]);
});

test("rejudging repairs a wrong verdict from the evidence", async () => {
  const f = federation();
  await api.ingest([...f.setUp, f.federated(1, 684, { requestId: "spoiled" })]);
  await db().routingQuery.updateMany({ where: { requestId: "spoiled" }, data: { verdict: "ok" } });
  await routingArea.rejudge();
  expect(await queriesOf(f)).toMatchObject([{ verdict: "inflated" }]);
  expect(await api.list("/routing/tables", { cluster: f.local, search: "all" })).toMatchObject([
    { queries: 1, wasted: 576 },
  ]);
}, 60_000);

test("explain names segments, and flaws in their records", async () => {
  const f = federation();
  const noUnit = { "segment.start.time": f.at(-60), "segment.end.time": f.at(0) };
  await api.ingest(
    f.snapshot(0, { segments: { ...f.aged(9, 9), good: done(f.at(-9), f.at(-1)), noUnit, noRecord: null } }),
  );
  const sql = `${f.sql} AND ts < ${f.at(0)}`;
  expect(await api.post("/routing/explain", { cluster: f.local, sql })).toMatchObject({
    expected: 2,
    tables: [{ table: "trips_REALTIME", selected: ["good", "noRecord"] }],
    findings: [
      { code: "SEGMENTS_WITHOUT_TIMES", segments: ["noRecord"] },
      { code: "SEGMENTS_WITHOUT_UNIT", segments: ["noUnit"] },
    ],
  });
  const statusOf = async (text) =>
    (await api.request("POST", "/routing/explain", { cluster: f.local, sql: text })).status;
  expect(await statusOf(`SET enableMultiClusterRouting=true; ${sql}`)).toBe(422);
  expect(await statusOf("SELECT FROM")).toBe(422);
  expect(await statusOf("SELECT * FROM other")).toBe(404);
});

test.each([
  ["#/table", { table: "trips" }],
  ["#/timeColumn/format", { timeColumn: { name: "ts", dataType: "LONG", format: "1:FORTNIGHTS:EPOCH" } }],
  ["#/segments", { segments: [] }],
  ["#/segments", { segments: undefined }],
  ["#/segments/a/segment.end.time", { segments: { a: { "segment.end.time": 1.5 } } }],
  ["#/segments", { type: "routing.probe", broker: "b", segments: undefined }],
  ["#/sql", { type: "routing.query", broker: "b", requestId: 1, numSegmentsQueried: 1, sql: "é".repeat(600_000) }],
])("a bad %s is rejected by name (%#)", async (pointer, more) => {
  const reply = await api.request("POST", "/ingest", federation().snapshot(0, more));
  expect(reply.body.rejected).toMatchObject([{ pointer }]);
});
