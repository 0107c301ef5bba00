export const MINUTE = 60_000;

export function firing(fields = {}) {
  return {
    area: "shuffle",
    cluster: "east",
    key: "app-1",
    part: "0",
    state: "firing",
    severity: "warning",
    title: "Shuffle 0 failed",
    advice: "Rerun the job.",
    href: "/shuffles/east/app-1/0",
    subjectId: "00000000-0000-8000-8000-000000000001",
    time: Date.now(),
    ...fields,
  };
}

export const cleared = (fields = {}) => firing({ state: "cleared", ...fields });

/** The fewest records that open a critical incident: a reader gets half of what one mapper wrote. */
export function damagedShuffle(appId) {
  const shuffle = { appId, shuffleId: 0 };
  const written = { numMappers: 1, numPartitions: 1, crc32PerPartition: [7], bytesWrittenPerPartition: [100] };
  return [
    { type: "shuffle.mapper", ...shuffle, mapId: 0, attemptId: 0, ...written },
    { type: "shuffle.reader", ...shuffle, partitionId: 0, crc32: 9, bytesWritten: 50 },
  ];
}
