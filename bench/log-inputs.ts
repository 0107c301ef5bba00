import { open } from "node:fs/promises";

/** Writes the lines of task or query number `n`, and says how many records they should give. */
type Writer = (n: number) => { text: string; records: number };

const START = Date.UTC(2026, 2, 10);

function timestamp(n: number): string {
  return new Date(START + n).toISOString().slice(0, -1).replace("T", " ").replaceAll("-", "/");
}

function scramble(n: number): number {
  return Math.imul(n + 1, 0x9e3779b1);
}

function total(n: number, damage = 0): string {
  return `CommitMetadata{bytes=${40_000 + (n % 9973)}, crc=CelebornCRC32{current=${scramble(n) ^ damage}}}`;
}

/** A driver's log at INFO. Stages of 2,000 tasks write and read in turn, and one read in 50,000 fails. */
const sparkDriver: Writer = (n) => {
  const [stage, index] = [Math.floor(n / 2000), n % 2000];
  const shuffle = stage >> 1;
  const at = timestamp(n).slice(2, -4);
  const task = `task ${index}.0 in stage ${stage}.0 (TID ${n})`;
  const host = `192.0.2.${n % 200}`;
  const lines = [
    `${at} INFO TaskSetManager: Starting ${task} (${host},executor ${n % 200}, partition ${index}, PROCESS_LOCAL, 9738 bytes) `,
    `${at} INFO BlockManagerInfo: Added broadcast_${stage}_piece0 in memory on ${host}:41873 (size: 12.4 KiB, free: 4.1 GiB)`,
    `${at} INFO TaskSetManager: Finished ${task} in ${n % 977} ms on ${host} (executor ${n % 200}) (${index + 1}/2000)`,
  ];
  if (n === 0)
    lines.push(`${at} INFO StandaloneSchedulerBackend: Connected to Spark cluster with app ID app-20260310000000-0000`);
  if (n % 100_000 === 2001) {
    lines.push(
      `${at} WARN TaskSetManager: Lost ${task} (${host} executor 0): CelebornIOException: CommitMetadata mismatch for ` +
        `shuffleId: ${shuffle} partitionId: ${index} expected: ${total(n)} actual: ${total(n, 1)}`,
      ...Array<string>(35).fill(
        "\tat org.apache.celeborn.client.read.CelebornInputStream.read(CelebornInputStream.java:727)",
      ),
    );
  } else if (stage % 2 === 1) {
    lines.push(
      `${at} INFO ReducePartitionCommitHandler: CommitMetadata matched for shuffleID : ${shuffle}, ` +
        `partitionId: ${index} expected: ${total(n)} actual: ${total(n)}`,
    );
  }
  return { text: `${lines.join("\n")}\n`, records: stage % 2 };
};

/** An executor's log at INFO, which gives a record only when a read fails. */
const sparkExecutor: Writer = (n) => {
  const at = timestamp(n).slice(2, -4);
  const task = `task ${n % 2000}.0 in stage ${Math.floor(n / 2000)}.0 (TID ${n})`;
  const failed = n % 50_000 === 1;
  const lines = [
    `${at} INFO CoarseGrainedExecutorBackend: Got assigned task ${n}`,
    `${at} INFO Executor: Running ${task}`,
    `${at} INFO CelebornShuffleReader: BatchOpenStream for 1 cost ${n % 97}ms`,
    failed
      ? `${at} ERROR CelebornInputStream: Failed to fill buffer from chunk. AppShuffleId 0, shuffleId 0, partitionId ${n}, location null\n` +
        `CelebornIOException: CommitMetadata mismatch for shuffleId: 0 partitionId: ${n} expected: ${total(n)} actual: ${total(n, 1)}`
      : `${at} INFO CelebornInputStream: reducerPartitionEnd successful for shuffleId0, partitionId${n}. actual CommitMetadata: ${total(n)}`,
    `${at} INFO Executor: Finished ${task}. 3375 bytes result sent to driver`,
  ];
  if (n === 0)
    lines.unshift(`${at} INFO ShuffleClientImpl: Created ShuffleClientImpl, appUniqueId: app-20260310000000-0000`);
  return { text: `${lines.join("\n")}\n`, records: Number(failed) };
};

/** A broker's query log as 1.5 writes it: each query once before it runs and once after. */
const pinotBroker: Writer = (n) => {
  const prefix = `${timestamp(n)} INFO [QueryLogger] [jersey-server-managed-async-executor-${n % 8}]`;
  const id = `18430274650${String(n).padStart(8, "0")}`;
  const from = START - (scramble(n) >>> 4);
  const sql = `SELECT city, SUM(fare) FROM trips WHERE ts >= ${from} AND ts < ${from + 3_600_000} GROUP BY city`;
  const fields = [
    `requestId=${id},table=trips,queryHash=,timeMs=${n % 89},docs=${n % 99_991}/4466000,entries=4000000/0`,
    `segments(queried/processed/matched/consumingQueried/consumingProcessed/consumingMatched/unavailable):${6 + (n % 7)}/3/3/2/0/0/0`,
    `consumingFreshnessTimeMs=${START + n},servers=2/2,groupsTrimmed=false,groupLimitReached=false`,
    "groupWarningLimitReached=false,brokerReduceTimeMs=0,exceptions=0",
    "serverStats=(Server=SubmitDelayMs,ResponseDelayMs,ResponseSize,DeserializationTimeMs,RequestSentDelayMs);s0_O=0,3,412,0,1;s1_R=0,4,428,0,1",
    "offlineThreadCpuTimeNs(total/thread/sysActivity/resSer):0/0/0/0,realtimeThreadCpuTimeNs(total/thread/sysActivity/resSer):0/0/0/0",
    "clientIp=unknown,queryEngine=singleStage,offlineMemAllocatedBytes(total/thread/resSer):0/0/0",
    `realtimeMemAllocatedBytes(total/thread/resSer):0/0/0,pools=[-1],rlsFiltersApplied=false,query=${sql}`,
  ];
  return { text: `${prefix} SQL query for request ${id}: ${sql}\n${prefix} ${fields.join(",")}\n`, records: 1 };
};

export const LOG_SHAPES = { "Spark executor": sparkExecutor, "Spark driver": sparkDriver, "Pinot broker": pinotBroker };

/** Returns the number of records in the log. */
export async function writeLog(path: string, write: Writer, bytes: number): Promise<number> {
  const file = await open(path, "w");
  let records = 0;
  for (let n = 0, written = 0; written < bytes; n += 1000) {
    const parts = Array.from({ length: 1000 }, (_, offset) => write(n + offset));
    records += parts.reduce((sum, part) => sum + part.records, 0);
    written += (await file.write(parts.map((part) => part.text).join(""))).bytesWritten;
  }
  await file.close();
  return records;
}
