import { HOUR_MS, MINUTE_MS } from "@/lib/shared/units";
import type { RoutingInput } from "./records";

const [EAST, WEST] = ["demo:east", "demo:west"];
const TIME_COLUMN = { name: "ts", dataType: "LONG", format: "1:MILLISECONDS:EPOCH" };
const WINDOW_HOURS = 8;
/** Every table commits on the hour, counted back from its newest commit, hour 0. */
const FIRST_HOUR = -168;
const BROKERS_STARTED_HOUR = -104;
const REFRESH_LOST_HOUR = -11;
const FIX_MINUTES = -200;

interface DemoTable {
  cluster: string;
  name: string;
  partitions: number;
  pruners?: string[];
}

const TRIPS: DemoTable = { cluster: EAST, name: "trips", partitions: 6 };
const PAYMENTS: DemoTable = { cluster: EAST, name: "payments", partitions: 4 };
const CLICKS: DemoTable = { cluster: EAST, name: "clicks", partitions: 2, pruners: [] };
const ORDERS: DemoTable = { cluster: WEST, name: "orders", partitions: 3 };
const TABLES = [TRIPS, { ...TRIPS, cluster: WEST }, PAYMENTS, CLICKS, ORDERS];

/** One moment of the day. */
interface Clock {
  time: number;
  /** The newest commit by then. */
  hour: number;
  timeOf(hour: number): number;
}

function brokerName(cluster: string, index: number): string {
  return `Broker_pinot-broker-${index}.pinot-broker.${cluster.slice(5)}.svc_8099`;
}

/** The segments of each partition that commit at an hour. */
function segmentNames({ name, partitions }: DemoTable, hour: number, clock: Clock): string[] {
  const created = new Date(clock.timeOf(hour - 1))
    .toISOString()
    .replace(/[-:]|:\d\d\.\d+/g, "")
    .slice(0, 13);
  return Array.from(
    { length: partitions },
    (_, partition) => `${name}__${partition}__${hour - FIRST_HOUR}__${created}Z`,
  );
}

function segmentsFrom(table: DemoTable, firstHour: number, clock: Clock): Record<string, object> {
  const segments: Record<string, object> = {};
  for (let hour = firstHour; hour <= clock.hour + 1; hour++) {
    const committed = {
      "segment.realtime.status": "DONE",
      "segment.start.time": String(clock.timeOf(hour - 1)),
      "segment.end.time": String(clock.timeOf(hour) - 1),
      "segment.time.unit": "MILLISECONDS",
    };
    const record = hour > clock.hour ? { "segment.realtime.status": "IN_PROGRESS" } : committed;
    for (const name of segmentNames(table, hour, clock)) segments[name] = record;
  }
  return segments;
}

function snapshot(table: DemoTable, clock: Clock, baseTime: number | undefined): RoutingInput {
  const { cluster, name, pruners } = table;
  const common = {
    cluster,
    table: `${name}_REALTIME`,
    time: clock.time,
    timeColumn: TIME_COLUMN,
    pruners,
    columns: { city: "STRING" },
  };
  return baseTime === undefined
    ? { type: "routing.snapshot", ...common, segments: segmentsFrom(table, FIRST_HOUR, clock) }
    : { type: "routing.snapshotChanges", ...common, baseTime, segments: segmentsFrom(table, clock.hour, clock) };
}

function* brokerReports(index: number, clock: Clock): Generator<RoutingInput> {
  const { hour, timeOf } = clock;
  const time = clock.time + MINUTE_MS + index * 7000;
  const since = timeOf(hour - WINDOW_HOURS);
  let requests = 0;
  const needed = ({ partitions }: DemoTable): number => partitions * (WINDOW_HOURS + 1);
  const all = ({ partitions }: DemoTable): number => partitions * (hour - FIRST_HOUR + 2);
  function query(
    { cluster }: DemoTable,
    sql: string,
    numSegmentsQueried: number,
    numSegmentsProcessed: number,
  ): RoutingInput {
    const requestId = String(BigInt(time) * 1000n + BigInt(requests++));
    const report = { broker: brokerName(cluster, index), requestId, sql, numSegmentsQueried, numSegmentsProcessed };
    return { type: "routing.query", cluster, time, ...report };
  }

  // The first broker was restarted with the fix. The second still holds every remote commit since it started.
  const fixedAt = timeOf(0) + FIX_MINUTES * MINUTE_MS;
  const isFixed = index === 0 && time > fixedAt;
  const remoteCount = TRIPS.partitions * (isFixed ? 1 : hour - BROKERS_STARTED_HOUR + 1);
  const federated = `SET enableMultiClusterRouting=true; SELECT city, COUNT(*) FROM allTrips WHERE ts >= ${since} GROUP BY city`;
  yield query(TRIPS, federated, needed(TRIPS) + Math.max(remoteCount, needed(TRIPS)), 2 * needed(TRIPS));
  yield query(
    TRIPS,
    `SELECT AVG(fare) FROM trips WHERE ts >= ${since} AND city = 'Oslo'`,
    needed(TRIPS),
    needed(TRIPS),
  );
  yield query(PAYMENTS, `SELECT SUM(amount) FROM payments WHERE ts >= ${since}`, needed(PAYMENTS), needed(PAYMENTS));
  yield query(CLICKS, `SELECT COUNT(*) FROM clicks WHERE ts >= ${since}`, all(CLICKS), needed(CLICKS));

  // One commit's refresh messages never reached the second broker. It shows once those segments leave the window.
  const lost = index === 1 && hour >= REFRESH_LOST_HOUR ? segmentNames(ORDERS, REFRESH_LOST_HOUR, clock) : [];
  const extra = hour - WINDOW_HOURS >= REFRESH_LOST_HOUR ? lost.length : 0;
  yield query(
    ORDERS,
    `SELECT status, COUNT(*) FROM orders WHERE ts >= ${since} GROUP BY status`,
    needed(ORDERS) + extra,
    needed(ORDERS),
  );

  if ((clock.time - timeOf(0)) % (30 * MINUTE_MS) !== 0) return;
  const wrapped = `SELECT MAX(amount) FROM payments WHERE toEpochSeconds(ts) >= ${Math.floor(since / 1000)}`;
  yield query(PAYMENTS, wrapped, all(PAYMENTS), all(PAYMENTS));
  const probe = { type: "routing.probe", time: time - 20_000 } as const;
  const brokerStartedAt = isFixed ? fixedAt : timeOf(BROKERS_STARTED_HOUR) + MINUTE_MS;
  yield { ...probe, cluster: EAST, broker: brokerName(EAST, index), table: "allTrips", remoteCount, brokerStartedAt };
  const segments = [...segmentNames(ORDERS, hour + 1, clock), ...lost];
  yield { ...probe, cluster: WEST, broker: brokerName(WEST, index), table: "orders_REALTIME", segments };
}

/**
 * A day of two Pinot clusters: healthy tables, one with no time pruner, one broker that lost a refresh, and a
 * federation that grows to 684 segments queried where 108 are needed, on the one broker that was not yet fixed.
 */
export function* demoRecords(now: number): Generator<RoutingInput> {
  const newestCommit = now - 12 * MINUTE_MS;
  const timeOf = (hour: number): number => newestCommit + hour * HOUR_MS;
  const start = timeOf(-24);
  yield {
    type: "routing.logicalTable",
    cluster: EAST,
    table: "allTrips",
    time: start,
    physicalTables: ["trips_REALTIME"],
    remoteClusters: [WEST],
  };
  for (let time = start; time < now - MINUTE_MS; time += 5 * MINUTE_MS) {
    const clock = { time, hour: Math.floor((time - newestCommit) / HOUR_MS), timeOf };
    if ((time - start) % (10 * MINUTE_MS) === 0) {
      for (const table of TABLES) yield snapshot(table, clock, time === start ? undefined : time - 10 * MINUTE_MS);
    }
    yield* brokerReports(0, clock);
    yield* brokerReports(1, clock);
  }
}
