// Seeded reports whose right verdicts are known by construction. Nothing here uses the product's rules.

export const HOUR = 3_600_000;

export interface Cell {
  crc32: number;
  bytes: number;
}

export function seededRandom(seed: number) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return again ^ (again >>> 15);
  };
}

export const range = (length: number) => Array.from({ length }, (_, index) => index);

const addPerByte = (a: number, b: number) => ((a & 0x7f7f7f7f) + (b & 0x7f7f7f7f)) ^ ((a ^ b) & 0x80808080);

export interface ShuffleShape {
  cluster: string;
  appId: string;
  mappers: number;
  partitions: number;
  seed?: number;
  /** One cell in this many holds data. */
  sparseness?: number;
  /** This mapper's output is missing from partition 0's read. */
  lostMapper?: number;
  packed?: boolean;
  time?: number;
}

const base64 = (values: Int32Array | BigInt64Array) => Buffer.from(values.buffer).toString("base64");

/** A Spark shuffle in order: its registration, each mapper, and a whole read of each partition. */
export function* shuffleRecords(shape: ShuffleShape): Generator<Record<string, any>> {
  const { cluster, appId, mappers, partitions, seed = 1, sparseness = 1, lostMapper, packed, time } = shape;
  const random = seededRandom(seed);
  const key = { cluster, appId, shuffleId: 0, time };
  const counts = { numMappers: mappers, numPartitions: partitions };
  const read = range(partitions).map((): Cell => ({ crc32: 0, bytes: 0 }));
  let seq = 0;
  yield { type: "shuffle.registered", ...key, seq: seq++, partitionType: "REDUCE", ...counts };
  for (let mapId = 0; mapId < mappers; mapId++) {
    const bytes = read.map((_, at) => (at === 0 || random() % sparseness === 0 ? 100 + (random() >>> 10) : 0));
    const checksums = bytes.map((count) => count && random());
    read.forEach((total, at) => {
      if (at === 0 && mapId === lostMapper) return;
      total.crc32 = addPerByte(total.crc32, checksums[at]);
      total.bytes += bytes[at];
    });
    yield {
      type: "shuffle.mapper",
      ...{ ...key, seq: seq++, mapId, attemptId: 0, ...counts },
      crc32PerPartition: packed ? base64(Int32Array.from(checksums)) : checksums,
      bytesWrittenPerPartition: packed ? base64(new BigInt64Array(bytes.map(BigInt))) : bytes,
    };
  }
  for (const [partitionId, { crc32, bytes }] of read.entries()) {
    yield { type: "shuffle.reader", ...key, seq: seq++, partitionId, crc32, bytesWritten: bytes };
  }
}

/** A table of one segment a minute up to `time`, and queries on it. */
export function pinotTable(cluster: string, segmentCount: number, time: number) {
  const startOf = (age: number) => time - (age + 1) * 60_000;
  const segment = (age: number) => [
    `trips__0__${segmentCount - age}__20270101T0000Z`,
    {
      "segment.realtime.status": "DONE",
      "segment.start.time": String(startOf(age)),
      "segment.end.time": String(startOf(age) + 59_999),
      "segment.time.unit": "MILLISECONDS",
    },
  ];
  const table = {
    cluster,
    table: "trips_REALTIME",
    timeColumn: { name: "ts", dataType: "LONG", format: "1:MILLISECONDS:EPOCH" },
    columns: { city: "STRING" },
  };
  return {
    snapshot: () => ({
      type: "routing.snapshot",
      ...table,
      time,
      segments: Object.fromEntries(range(segmentCount).map(segment)),
    }),
    /** The `nth` change after the snapshot, from 1: ten more segments. */
    change: (nth: number) => ({
      type: "routing.snapshotChanges",
      ...table,
      baseTime: time + nth - 1,
      time: time + nth,
      segments: Object.fromEntries(range(10).map((at) => segment(at - 10 * nth))),
    }),
    /** A query that needs `needed` segments and was sent to `excess` more. */
    query: (requestId: number, needed: number, excess = 0) => ({
      type: "routing.query",
      cluster,
      broker: `broker-${requestId % 3}`,
      requestId: String(requestId),
      time: time + 1000 + (requestId % 60_000),
      sql: `SELECT city, COUNT(*) FROM trips WHERE ts >= ${startOf(needed - 1) + (requestId % 59_999)} AND city <> 'c${requestId % 97}' GROUP BY city LIMIT 10`,
      numSegmentsQueried: needed + excess,
    }),
  };
}

export function checkpointScan(cluster: string, location: string, batch: number, time: number, isDamaged = false) {
  const files = {
    metadata: `{"id":"${location}"}`,
    [`offsets/${batch}`]: isDamaged ? "" : `v1\n{"batchWatermarkMs":0}\n{"orders":{"0":${batch * 100}}}`,
    [`commits/${batch}`]: 'v1\n{"nextBatchWatermarkMs":0}',
  };
  return { type: "migration.checkpoint", cluster, location, time, files };
}

export function inBatches<Item>(items: Item[], size: number): Item[][] {
  return range(Math.ceil(items.length / size)).map((group) => items.slice(group * size, (group + 1) * size));
}

/** One round of all three areas in a cluster of its own. Every third round is faulty in each. */
export function mixedRound(round: number, time: number) {
  const cluster = `round-${round}`;
  const isFaulty = round % 3 === 0;
  const table = pinotTable(cluster, 200, time);
  const lostMapper = isFaulty ? round % 40 : undefined;
  const records: object[] = [
    ...shuffleRecords({ cluster, appId: "app", mappers: 40, partitions: 30, seed: round, lostMapper, time }),
    table.snapshot(),
    ...range(30).map((id) => table.query(id, 1 + id, isFaulty ? 50 : 0)),
    checkpointScan(cluster, `s3a://lake/${round}`, 0, time, isFaulty),
  ];
  return { cluster, records };
}
