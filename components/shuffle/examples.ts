const KEY = { appId: "hello", shuffleId: 0 };
export const EXAMPLE_RECORDS = [
  {
    type: "shuffle.mapper",
    ...KEY,
    mapId: 0,
    attemptId: 0,
    numMappers: 1,
    numPartitions: 1,
    crc32PerPartition: [7],
    bytesWrittenPerPartition: [100],
  },
  { type: "shuffle.reader", ...KEY, partitionId: 0, crc32: 7, bytesWritten: 100 },
];
