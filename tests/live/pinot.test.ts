import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { collectOnce } from "../collect/collect-once";
import { filters } from "../pruning/filters";
import { testServer } from "../support/server";
import { dialectQueries } from "./pinot-dialect";
import { PINOT_HOME, PinotDeployment } from "./support/pinot-cluster";
import { waitFor } from "./support/processes";
import {
  addOfflineTable,
  addRealtimeTable,
  addSchema,
  addSegment,
  askBroker,
  segmentsQueried,
  call,
  rowAt,
  waitForRows,
} from "./support/pinot-tables";

const DAY = 86_400_000;
const FIRST_DAY = (Math.floor(Date.now() / DAY) - 20) * DAY;
const FEDERATE = "SET enableMultiClusterRouting=true; ";
const at = (day) => FIRST_DAY + day * DAY;
const count = (length) => Array.from({ length }, (_, i) => i);
const iso = (millis) => new Date(millis).toISOString();

const MILLIS = { dataType: "LONG", format: "1:MILLISECONDS:EPOCH", write: (millis) => millis };
const OFFLINE_TABLES = {
  millis: MILLIS,
  unpruned: { ...MILLIS, pruners: [] },
  seconds: { dataType: "INT", format: "EPOCH|SECONDS", write: (millis) => Math.floor(millis / 1000) },
  micros: { dataType: "LONG", format: "EPOCH|MICROSECONDS", write: (millis) => millis * 1000 + 5 },
  stamps: { dataType: "TIMESTAMP", format: "TIMESTAMP", write: (millis) => iso(millis).replace("T", " ").slice(0, -1) },
  dates: {
    dataType: "STRING",
    format: "SIMPLE_DATE_FORMAT|yyyy-MM-dd|Asia/Kolkata",
    write: (millis) => iso(millis).slice(0, 10),
  },
};

/** A row every two hours, so that each partition commits about a segment a day. */
const streamRows = (day, length) => count(length).map((i) => rowAt(at(day) + (i * DAY) / 12, i));
const dailySegments = (write) =>
  count(7).map((day) => [0, DAY - 1].map((offset, i) => rowAt(write(at(day) + offset), i)));

const generatedQueries = (table, write) => {
  const times = fc.tuple(fc.integer({ min: -1, max: 9 }), fc.constantFrom(0, -1, 1, DAY / 2)).map(([day, offset]) => {
    const value = write(at(day) + offset);
    return { sql: typeof value === "string" ? `'${value}'` : String(value) };
  });
  return fc
    .sample(filters(times), { seed: table.length, numRuns: 150 })
    .map(({ sql }) => `SELECT COUNT(*) FROM ${table} WHERE ${sql}`);
};

const api = PINOT_HOME && (await testServer());

if (!PINOT_HOME) console.warn("Skipping Pinot: set PINOT_HOME to an unpacked Pinot 1.5 release to run these tests.");

describe.runIf(PINOT_HOME)("a real Pinot", () => {
  const pinot = new PinotDeployment();
  let east, west, broker, westBroker;

  beforeAll(async () => {
    await pinot.start();
    east = await pinot.startCluster("east");
    west = await pinot.startCluster("west");
    westBroker = await pinot.startBroker("west");
    broker = await pinot.startBroker("east", ["west"]);
    for (const [name, column] of Object.entries(OFFLINE_TABLES)) {
      await addSchema(east, name, column);
      await addOfflineTable(east, name, dailySegments(column.write), column.pruners);
    }
    for (const [name, firstDay] of [
      ["clicks", 0],
      ["hybrid", 3],
    ]) {
      await pinot.publish(name, streamRows(firstDay, 72));
      await addSchema(east, name, MILLIS);
      await addRealtimeTable(east, name, pinot.kafka);
    }
    await addOfflineTable(east, "hybrid", dailySegments(MILLIS.write));
    for (const name of [...Object.keys(OFFLINE_TABLES), "hybrid"]) await waitForRows(broker, `${name}_OFFLINE`, 14);
    for (const name of ["clicks", "hybrid"]) await waitForRows(broker, `${name}_REALTIME`, 72);
    await collect();
  });

  afterAll(() => pinot.stop());

  async function collect() {
    await collectOnce(api, "pinot", west, "--cluster", "west");
    await collectOnce(api, "pinot", east, "--cluster", "east", "--remote-cluster", "west");
  }

  /** An incident opens, and resolves, on the third reading in a row. */
  async function collectThrice() {
    for (let scan = 0; scan < 3; scan++) await collect();
  }

  async function disagreements(queries) {
    const found = [];
    for (const sql of queries) {
      const observed = await segmentsQueried(broker, sql);
      const { status, body } = await api.request("POST", "/routing/explain", { cluster: "east", sql });
      const expected = status === 422 ? "fails" : body.expected;
      if (expected !== observed) found.push({ sql, observed, expected, detail: body.detail });
    }
    return found;
  }

  async function stuckIncidents() {
    const incidents = await api.list("/incidents", { cluster: "east" });
    return incidents.filter(({ title, state }) => title.startsWith(broker.name) && state !== "resolved");
  }

  /** Runs the queries, and gives what the product makes of the lines that the broker logs for them. */
  async function judgeLogged(queries, headers?) {
    const [start, known] = [broker.log().length, (await api.list("/routing/queries", { cluster: "east" })).length];
    for (const sql of queries) await segmentsQueried(broker, sql, headers);
    await segmentsQueried(broker, "SELECT COUNT(*) AS theEnd FROM millis");
    await waitFor("the last log line", () => /query=.*theEnd/.test(broker.log().slice(start)));
    const log = await pinot.write(broker.log().slice(start));
    await collectOnce(api, "logs", log, "--cluster", "east", "--broker", broker.name, "--time-zone", "UTC");
    const judged = await api.list("/routing/queries", { cluster: "east" });
    return judged.slice(known).filter(({ sql }) => !sql.includes("theEnd"));
  }

  test.each(["millis", "clicks", "hybrid"])("agrees on the SQL that people write, on %s", async (table) => {
    expect(await disagreements(dialectQueries(table, at))).toEqual([]);
  });

  test.each(Object.entries({ ...OFFLINE_TABLES, clicks: MILLIS, hybrid: MILLIS }))(
    "agrees on generated filters, on %s",
    async (table, { write }) => {
      expect(await disagreements(generatedQueries(table, write))).toEqual([]);
    },
  );

  test("agrees on a logical table with an offline and a realtime half", async () => {
    await addSchema(east, "joined", MILLIS);
    await call(`${east}/logicalTables`, {
      tableName: "joined",
      brokerTenant: "DefaultTenant",
      refOfflineTableName: "millis_OFFLINE",
      refRealtimeTableName: "clicks_REALTIME",
      physicalTableConfigMap: { millis_OFFLINE: {}, unpruned_OFFLINE: {}, clicks_REALTIME: {}, hybrid_REALTIME: {} },
      timeBoundaryConfig: { boundaryStrategy: "min", parameters: { includedTables: ["millis_OFFLINE"] } },
    });
    await waitFor("the logical table", async () => (await segmentsQueried(broker, "SELECT * FROM joined")) > 0);
    await collect();
    const queries = [...dialectQueries("joined", at), ...generatedQueries("joined", MILLIS.write)];
    expect(await disagreements(queries)).toEqual([]);
  });

  test("agrees during and after the replacement of segments", async () => {
    await addSchema(east, "compacted", MILLIS);
    await addOfflineTable(east, "compacted", dailySegments(MILLIS.write));
    const segments = `${east}/segments/compacted`;
    const { segmentLineageEntryId } = await call(`${segments}/startReplaceSegments?type=OFFLINE`, {
      segmentsFrom: ["compacted_0", "compacted_1", "compacted_2"],
      segmentsTo: ["merged"],
    });
    await addSegment(east, "compacted", "merged", [rowAt(at(0), 0), rowAt(at(3) - 1, 1)]);
    await waitForRows(broker, "compacted_OFFLINE", 14);
    await collect();
    expect(await disagreements(generatedQueries("compacted", MILLIS.write))).toEqual([]);

    await call(`${segments}/endReplaceSegments?${new URLSearchParams({ type: "OFFLINE", segmentLineageEntryId })}`, {});
    await waitForRows(broker, "compacted_OFFLINE", 10);
    await collect();
    expect(await disagreements(generatedQueries("compacted", MILLIS.write))).toEqual([]);
  });

  test("agrees when the empty pruner drops segments that committed with no rows", async () => {
    await pinot.publish("quiet", streamRows(0, 20));
    await addSchema(east, "quiet", MILLIS);
    await addRealtimeTable(east, "quiet", pinot.kafka, ["time", "empty"]);
    await waitForRows(broker, "quiet_REALTIME", 20);
    await call(`${east}/tables/quiet/forceCommit`, {});
    await waitFor("two empty segments", async () => {
      const records = Object.values(await call(`${east}/segments/quiet/zkmetadata?type=REALTIME`));
      return records.filter((record) => record["segment.total.docs"] === "0").length === 2;
    });
    await waitForRows(broker, "quiet_REALTIME", 20);
    await collect();
    expect(await disagreements(generatedQueries("quiet", MILLIS.write))).toEqual([]);
  });

  test("judges a healthy broker's own query log, and raises no alarm about the broker", async () => {
    await collect();
    const judged = await judgeLogged(
      ["millis", "clicks", "hybrid"].flatMap((table) => [
        ...dialectQueries(table, at),
        ...generatedQueries(table, MILLIS.write),
      ]),
    );
    expect(judged.length).toBeGreaterThan(600);
    expect(judged.filter(({ verdict, observed, expected }) => verdict !== "ok" || observed !== expected)).toEqual([]);
    for (const table of ["millis_OFFLINE", "clicks_REALTIME", "hybrid_OFFLINE", "hybrid_REALTIME", "quiet_REALTIME"])
      expect((await api.get(`/routing/tables/east/${table}`)).stuck, table).toEqual([]);
    expect(await stuckIncidents()).toEqual([]);
  });

  test("tells a table from its namesake in the database that a header chose", async () => {
    await addSchema(east, "sales.millis", MILLIS);
    await addOfflineTable(east, "sales.millis", dailySegments(MILLIS.write).slice(0, 3));
    await waitForRows(broker, "sales.millis_OFFLINE", 6);
    await collectOnce(api, "pinot", east, "--cluster", "east", "--database", "sales", "--table", "millis");
    expect(await judgeLogged([`SELECT * FROM millis WHERE ts >= ${at(1)}`], { database: "sales" })).toMatchObject([
      { table: "sales.millis", verdict: "ok", observed: 2, expected: 2 },
    ]);
  });

  test("does not judge the multi-stage engine by the single-stage pruner", async () => {
    const sql = `SET useMultistageEngine=true; SELECT COUNT(*) FROM millis WHERE ts >= ${at(5)}`;
    expect(await askBroker(broker, sql)).toMatchObject({ exceptions: [], numSegmentsQueried: 7 });
    expect(await judgeLogged([sql])).toMatchObject([{ verdict: "unknown", reason: "multi_stage", observed: 7 }]);
  });

  test("remote segments that commit after the broker starts are found stuck, until it restarts", async () => {
    const committed = async () => {
      const records = await call(`${west}/segments/remote/zkmetadata?type=REALTIME`);
      return Object.keys(records).filter((name) => records[name]["segment.realtime.status"] === "DONE");
    };
    const sql = `${FEDERATE}SELECT COUNT(*) FROM everywhere WHERE ts < ${at(1)}`;
    const stuck = async () => (await api.get("/routing/tables/east/everywhere")).stuck;

    await pinot.publish("remote", streamRows(0, 36));
    await addSchema(west, "remote", MILLIS);
    await addRealtimeTable(west, "remote", pinot.kafka);
    await waitForRows(westBroker, "remote_REALTIME", 36);
    await addSchema(east, "everywhere", MILLIS);
    await call(`${east}/logicalTables`, {
      tableName: "everywhere",
      brokerTenant: "DefaultTenant",
      refRealtimeTableName: "clicks_REALTIME",
      physicalTableConfigMap: { clicks_REALTIME: {}, remote_REALTIME: { multiCluster: true } },
    });
    await broker.restart();
    await collect();
    expect(await stuck()).toEqual([]);
    const federated = generatedQueries("everywhere", MILLIS.write).map((query) => FEDERATE + query);
    expect(await disagreements([sql, ...federated])).toEqual([]);

    // Slowly enough that the broker sees each segment while it is consuming, as it would in production.
    const before = await committed();
    for (const round of [1, 2, 3]) {
      await pinot.publish("remote", streamRows(2 + round, 8));
      await waitForRows(westBroker, "remote_REALTIME", 36 + 8 * round);
    }
    const since = (await committed()).filter((name) => !before.includes(name));
    await collectThrice();
    const [found] = await stuck();
    expect({ ...found, segments: found.segments.toSorted() }).toMatchObject({
      broker: broker.name,
      cluster: "west",
      inferred: true,
      segments: since.toSorted(),
    });

    await waitFor("an incident", async () => (await stuckIncidents()).length > 0);
    expect(await judgeLogged([sql])).toMatchObject([
      { verdict: "inflated", findings: [{ code: "REMOTE_SEGMENTS_STUCK", count: since.length }] },
    ]);

    await broker.restart();
    await collectThrice();
    expect(await stuck()).toEqual([]);
    await waitFor("the incident to resolve", async () => (await stuckIncidents()).length === 0);
    expect(await judgeLogged([sql])).toMatchObject([{ verdict: "ok" }]);
  });
});
