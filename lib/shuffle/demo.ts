import { type Random, seededRandom } from "@/lib/demo/random";
import { HOUR_MS, MINUTE_MS } from "@/lib/shared/units";
import type { Total } from "./rules/total";
import { type Plan, SimulatedShuffle } from "./simulation";

const EAST = "demo:east";
const WEST = "demo:west";
const BAD_HOST = "compute-17.east.example.net";
const EXPIRED = { type: "shuffle.expired" };
const ROUTINE_JOBS = [
  "sessionize-clicks",
  "orders-hourly-rollup",
  "inventory-snapshot",
  "feature-backfill",
  "ad-attribution",
];

type Traits = { cluster: string; appName: string; engine?: string; jobId?: string; integrityCheckEnabled?: boolean };

/** One imagined application, whose shuffles follow each other from its start. */
class DemoApplication {
  readonly records: object[] = [];
  private readonly appId: string;
  private nextShuffleId = 0;

  constructor(
    private time: number,
    private readonly traits: Traits,
    private readonly random: Random,
  ) {
    const stamp = new Date(time).toISOString().replace(/\D/g, "").slice(0, 14);
    this.appId = traits.jobId ? `${time}-${traits.jobId}` : `app-${stamp}-0000`;
  }

  shuffle(size: Pick<Plan, "mappers" | "partitions" | "partitionType">): SimulatedShuffle {
    const key = { cluster: this.traits.cluster, appId: this.appId, shuffleId: this.nextShuffleId++ };
    return new SimulatedShuffle({ ...key, ...size, cellBytes: 4e6 + this.random() * 3e7 }, this.random);
  }

  report(shuffle: SimulatedShuffle, later: object[], appShuffleId = shuffle.plan.shuffleId, mapperFields = {}): void {
    const labels = { engine: "spark", ...this.traits, ...(!this.traits.jobId && { appShuffleId }) };
    const reports = [shuffle.registration(labels), ...shuffle.mappers(mapperFields), ...later, EXPIRED];
    for (const record of shuffle.number(reports)) this.records.push({ ...record, time: (this.time += 1000) });
  }

  end(ended: "succeeded" | "failed"): object[] {
    const application = { appId: this.appId, engine: "spark", celebornVersion: "0.7.0", ...this.traits, ended };
    return [...this.records, { type: "shuffle.application", ...application, time: this.time }];
  }
}

function flipped(cells: Total[]): Total[] {
  return cells.with(0, { ...cells[0], crc32: cells[0].crc32 ^ 0x400 });
}

function routine(time: number, index: number, random: Random): object[] {
  const traits = { cluster: index % 3 === 0 ? WEST : EAST, appName: ROUTINE_JOBS[index % ROUTINE_JOBS.length] };
  const application = new DemoApplication(time, traits, random);
  for (let stage = 0; stage <= (index % 4 === 0 ? 2 : 0); stage++) {
    const shuffle = application.shuffle({ mappers: 6 + Math.floor(random() * 12), partitions: 8 * (1 + (index % 3)) });
    const endsInLimit = stage === 2 && index % 8 === 0;
    application.report(shuffle, shuffle.readers().slice(0, endsInLimit ? 2 : undefined));
  }
  return application.end("succeeded");
}

/** A skew join: the first range is damaged, the last one is blamed, and only the last one is read again. */
function suspectOutput(time: number, random: Random): object[] {
  const application = new DemoApplication(time, { cluster: EAST, appName: "daily-revenue-rollup" }, random);
  const size = { mappers: 48, partitions: 200 };
  const skewed = 41;
  const rangeRead = (
    shuffle: SimulatedShuffle,
    part: number,
    host: string,
    damage = (cells: Total[]) => cells,
  ): object => {
    const [startMapIndex, endMapIndex] = [16 * part, 16 * (part + 1)];
    const task = `${skewed + part}.0 in stage 4.0 (TID ${212 + part})`;
    const cells = damage(shuffle.column(skewed).slice(startMapIndex, endMapIndex));
    return shuffle.reader(skewed, cells, { startMapIndex, endMapIndex, task, host });
  };
  const first = application.shuffle(size);
  application.report(first, [
    ...first.readers().slice(0, 180).toSpliced(skewed, 1),
    rangeRead(first, 0, BAD_HOST, flipped),
    rangeRead(first, 1, "compute-04.east.example.net"),
    rangeRead(first, 2, "compute-09.east.example.net"),
  ]);
  const rerun = application.shuffle(size);
  const reads = [rangeRead(rerun, 2, "compute-11.east.example.net"), ...rerun.readers().slice(180)];
  application.report(rerun, reads, 0, { attemptId: 65536 });
  return application.end("succeeded");
}

function cleanRerun(time: number, random: Random): object[] {
  const application = new DemoApplication(time, { cluster: EAST, appName: "customer-dedupe" }, random);
  const first = application.shuffle({ mappers: 32, partitions: 64 });
  const damaged = first.reader(23, first.column(23).toSpliced(7, 3), {
    task: "23.0 in stage 2.0 (TID 55)",
    host: BAD_HOST,
  });
  application.report(first, first.readers().with(23, damaged));
  const rerun = application.shuffle({ mappers: 32, partitions: 64 });
  application.report(rerun, [rerun.reader(23)], 0, { attemptId: 65536 });
  return application.end("succeeded");
}

function flinkFailure(time: number, random: Random): object[] {
  const traits = {
    cluster: WEST,
    appName: "fraud-features-batch",
    engine: "flink",
    jobId: "8d1c44e07a9b4f3c92e6b05f1d7a3c58",
  };
  const application = new DemoApplication(time, traits, random);
  const shuffle = application.shuffle({ mappers: 12, partitions: 24, partitionType: "MAP" });
  const reader = { startMapIndex: 0, endMapIndex: 23, task: "HashJoin (6/12)", host: "taskmanager-3.west.example.net" };
  application.report(shuffle, shuffle.readers().with(5, shuffle.reader(5, shuffle.cells[5].toSpliced(9, 1), reader)));
  return application.end("failed");
}

function checkOff(time: number, random: Random): object[] {
  const traits = { cluster: WEST, appName: "legacy-billing-export", integrityCheckEnabled: false };
  const application = new DemoApplication(time, traits, random);
  const noArrays = { crc32PerPartition: [], bytesWrittenPerPartition: [] };
  application.report(application.shuffle({ mappers: 10, partitions: 32 }), [], 0, noArrays);
  return application.end("succeeded");
}

export function* demoRecords(now: number): Iterable<object> {
  const random = seededRandom(7);
  for (let index = 0; index < 144; index++)
    yield* routine(now - 24 * HOUR_MS + (index * 10 + 7) * MINUTE_MS, index, random);
  yield* checkOff(now - 14 * HOUR_MS, random);
  yield* cleanRerun(now - 9 * HOUR_MS, random);
  yield* flinkFailure(now - 4 * HOUR_MS, random);
  yield* suspectOutput(now - 47 * MINUTE_MS, random);
}
