import { randomUUID } from "node:crypto";

export const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const TIME_COLUMN = { name: "ts", dataType: "LONG", format: "1:MILLISECONDS:EPOCH" };
export const CONSUMING = { "segment.realtime.status": "IN_PROGRESS" };

export const done = (start: number, end: number) => ({
  "segment.realtime.status": "DONE",
  "segment.start.time": String(start),
  "segment.end.time": String(end),
  "segment.time.unit": "MILLISECONDS",
});

let requests = 0;

/**
 * The table `trips` in two clusters. Each of six partitions has a consuming segment, aged 0, and 104 hourly ones.
 * `sql` asks for the newest eight hours, which takes 54 of a cluster's 630 segments. Times are minutes after `start`.
 */
export function federation() {
  const [local, remote] = ["east", "west"].map((side) => `${side}-${randomUUID().slice(0, 8)}`);
  const start = Date.now() - 30 * MINUTE;
  const at = (minutes: number) => start + Math.round(minutes * MINUTE);
  const startOf = (age: number) => start - age * HOUR;
  const aged = (from: number, to: number) => {
    const segments = {};
    for (let age = from; age <= to; age++) {
      for (let partition = 0; partition < 6; partition++) {
        segments[`trips_${partition}_${age}`] = age === 0 ? CONSUMING : done(startOf(age), startOf(age - 1) - 1);
      }
    }
    return segments;
  };
  const snapshot = (minutes: number, more = {}) => ({
    type: "routing.snapshot",
    cluster: local,
    table: "trips_REALTIME",
    time: at(minutes),
    timeColumn: TIME_COLUMN,
    segments: aged(0, 104),
    ...more,
  });
  const logicalTable = {
    type: "routing.logicalTable",
    cluster: local,
    table: "allTrips",
    time: start,
    physicalTables: ["trips_REALTIME"],
    remoteClusters: [remote],
  };
  const sql = `SELECT COUNT(*) FROM trips WHERE ts >= ${startOf(8)}`;
  const federatedSql = `SET enableMultiClusterRouting=true; ${sql.replace("trips", "allTrips")}`;
  const report = (minutes: number) => ({ cluster: local, broker: "Broker_b1_8099", time: at(minutes) });
  const query = (minutes: number, numSegmentsQueried: number, more = {}) => ({
    type: "routing.query",
    ...report(minutes),
    requestId: String(++requests),
    sql,
    numSegmentsQueried,
    ...more,
  });
  return {
    ...{ local, remote, at, startOf, aged, snapshot, logicalTable, sql, federatedSql, query },
    setUp: [snapshot(0), snapshot(0, { cluster: remote }), logicalTable],
    federated: (minutes: number, count: number, more = {}) => query(minutes, count, { sql: federatedSql, ...more }),
    probe: (minutes: number, more = {}) => ({
      type: "routing.probe",
      ...report(minutes),
      table: "trips_REALTIME",
      ...more,
    }),
  };
}
