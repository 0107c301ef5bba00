// Pinot tables and queries whose right verdicts are known by construction.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@/tests/support/client";
import { range, seededRandom } from "@/tests/support/workload";

export const MINUTE = 60_000;
const PARTITIONS = 10;
const BROKERS = 6;
/** In minutes. No query looks further back. */
const WIDEST_WINDOW = 240;
const STUCK_MINUTES = 300;

export type Traffic = "healthy" | "inflated";

export interface PinotQuery {
  broker: string;
  requestId: string;
  sql: string;
}

export interface PinotFederation {
  logicalTable: object;
  snapshot(): object;
  /** From the minute before: ten commits, ten new consuming segments and ten deletions. */
  change(minute: number): object;
  /** A record of the local cluster, and the same of the remote one. */
  inBoth(record: object): object[];
  /** No two are alike. Inflated ones are federated, on brokers that hold five hours of remote segments stuck. */
  queries(count: number, traffic: Traffic, minute: number): PinotQuery[];
  /** Lets the server look for queries that a new snapshot bears on, before a whole minute's arrive at once. */
  settle(): Promise<void>;
  /** Throws unless every query made so far is stored, with the verdict of its traffic. */
  check(api: Client, traffic: Traffic): Promise<void>;
}

/** Each takes a table and the first millisecond of the window. */
const SHAPES: ((table: string, from: number, pick: number) => string)[] = [
  (table, from, pick) =>
    `SELECT city, COUNT(*) FROM ${table} WHERE ts >= ${from} AND city <> 'c${pick % 97}' GROUP BY city LIMIT 10`,
  (table, from, pick) =>
    `SELECT SUM(fare) FROM ${table} WHERE ts BETWEEN ${from} AND ${from + 2 * WIDEST_WINDOW * MINUTE} AND rider = ${pick}`,
  (table, from, pick) =>
    `SELECT dateTrunc('MINUTE', ts), AVG(fare) FROM ${table} WHERE city IN ('c${pick % 97}', 'c${pick % 89}') AND ts > ${from} GROUP BY 1`,
];

/**
 * A realtime table in a cluster of its own, and its twin in a remote one. Each of ten partitions commits a segment a
 * minute, and retention takes the oldest. Minutes count from `start`.
 */
export function pinotFederation(cluster: string, size: number, start: number): PinotFederation {
  const remote = `${cluster}-remote`;
  const minutesKept = size / PARTITIONS - 1;
  const timeOf = (minute: number): number => start + minute * MINUTE;
  const stampOf = (minute: number): string => new Date(timeOf(minute)).toISOString().replace(/[-:]|:..\..../g, "");
  const namesOf = (minute: number): string[] => {
    const stamp = stampOf(minute);
    return range(PARTITIONS).map((partition) => `trips__${partition}__${minute + minutesKept}__${stamp}`);
  };
  const random = seededRandom(size);
  const below = (limit: number): number => (random() >>> 0) % limit;

  function segmentsOf(first: number, consuming: number): Record<string, object> {
    const segments: Record<string, object> = {};
    for (let minute = first; minute < consuming; minute++) {
      for (const name of namesOf(minute)) {
        segments[name] = {
          "segment.realtime.status": "DONE",
          "segment.start.time": String(timeOf(minute) + below(1000)),
          "segment.end.time": String(timeOf(minute + 1) - 1 - below(1000)),
          "segment.time.unit": "MILLISECONDS",
          "segment.total.docs": String(90_000 + below(20_000)),
        };
      }
    }
    for (const name of namesOf(consuming)) segments[name] = { "segment.realtime.status": "IN_PROGRESS" };
    return segments;
  }

  const table = {
    cluster,
    table: "trips_REALTIME",
    timeColumn: { name: "ts", dataType: "LONG", format: "1:MILLISECONDS:EPOCH" },
    columns: { city: "STRING", rider: "LONG", fare: "DOUBLE" },
  };
  const snapshot = (): object => ({
    type: "routing.snapshot",
    ...table,
    time: start,
    segments: segmentsOf(-minutesKept, 0),
  });
  const change = (minute: number): object => ({
    type: "routing.snapshotChanges",
    ...table,
    baseTime: timeOf(minute - 1),
    time: timeOf(minute),
    segments: segmentsOf(minute - 1, minute),
    removed: namesOf(minute - 1 - minutesKept),
    segmentCount: size,
  });
  const logicalTable = {
    type: "routing.logicalTable",
    cluster,
    table: "allTrips",
    time: start,
    physicalTables: [table.table],
    remoteClusters: [remote],
  };

  let requests = 0;
  function queries(count: number, traffic: Traffic, minute: number): PinotQuery[] {
    return range(count).map((at) => {
      const window = 1 + below(WIDEST_WINDOW);
      const from = timeOf(minute - window) + below(MINUTE / 2);
      const needed = PARTITIONS * (window + 1);
      const isHealthy = traffic === "healthy";
      const sql = SHAPES[below(SHAPES.length)](isHealthy ? "trips" : "allTrips", from, below(1_000_000));
      return {
        type: "routing.query",
        cluster,
        broker: `Broker_pinot-broker-${requests % BROKERS}_8099`,
        requestId: String(1_234_567_890_000_000_000n + BigInt(requests++)),
        time: timeOf(minute) + Math.floor((at * MINUTE) / count),
        sql: isHealthy ? sql : `SET enableMultiClusterRouting=true; ${sql}`,
        numSegmentsQueried: isHealthy ? needed : needed + PARTITIONS * (STUCK_MINUTES + 1),
        numSegmentsProcessed: isHealthy ? needed : 2 * needed,
      };
    });
  }

  async function check(api: Client, traffic: Traffic): Promise<void> {
    for (const verdict of ["unknown", "short", traffic === "healthy" ? "inflated" : "ok"]) {
      assert.deepEqual((await api.get("/routing/queries", { cluster, verdict, limit: "1" })).items, []);
    }
    const [worst] = (await api.get("/routing/tables", { cluster, from: String(start) })).items;
    const status = traffic === "healthy" ? "healthy" : "stuck";
    assert.deepEqual([worst.queries, worst.status], [requests, status]);
  }

  const inBoth = (record: object): object[] => [record, { ...record, cluster: remote }];
  return { logicalTable, snapshot, change, inBoth, queries, settle: () => sleep(1100), check };
}
