import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseQuery, planQuery, SegmentIndex, segmentInterval, type Windows } from "@/lib/routing/rules/pruning";
import { windowsOf } from "@/lib/routing/rules/pruning/windows";
import { mavenClasspath } from "@/tests/live/support/maven";
import { run } from "@/tests/live/support/processes";
import { seededRandom } from "@/tests/support/workload";
import type { Benchmark, Row } from "./measure";

const HARNESS = resolve(import.meta.dirname, "../agent/harness/PrunerBenchmark.java");
const SCHEMA = { timeColumn: { name: "ts", dataType: "LONG", format: "EPOCH" }, timePruner: true };
const START = Date.UTC(2024, 0);
const HOUR = 3_600_000;
const PARTITIONS = 16;

type Times = { name: string; start: number; end: number };
type Timing = { segments: number; ms: number };

/** The length of a segment, from a random number. */
const SHAPES = {
  hourly: () => HOUR,
  "with late data": (random: number) => (random % 100 === 0 ? HOUR * (random % 719) : random % (2 * HOUR)),
};
type Shape = keyof typeof SHAPES;

/** Each partition commits about hourly, and its last segment is consuming. The order is scrambled, as a broker's is. */
function tableOf(size: number, shape: Shape): Times[] {
  const signed = seededRandom(size);
  const random = (): number => signed() >>> 0;
  return Array.from({ length: size }, (_, position) => {
    const i = (position * 7919) % size;
    const [partition, sequence] = [i % PARTITIONS, Math.floor(i / PARTITIONS)];
    const start = i < size - PARTITIONS ? START + sequence * HOUR + (random() % 600_000) : -1;
    return { name: `trips__${partition}__${sequence}`, start, end: start + SHAPES[shape](random()) };
  });
}

/** The best of five rounds, as in the Java harness. */
function time(work: () => number): Timing {
  const timing = { segments: 0, ms: Infinity };
  for (let round = 0; round < 5; round++) {
    const start = performance.now();
    let calls = 0;
    do {
      timing.segments = work();
      calls++;
    } while (performance.now() - start < 300);
    timing.ms = Math.min(timing.ms, (performance.now() - start) / calls);
  }
  return timing;
}

async function timePinot(rows: Times[], queries: string[]): Promise<Timing[]> {
  // Pinot's parent POM settles two version conflicts, which is lost on those who depend on it.
  const core = await mavenClasspath(
    ["org.apache.pinot:pinot-core:1.5.1", "com.fasterxml.jackson.core:jackson-annotations:2.21"],
    ["org.apache.logging.log4j:log4j-slf4j-impl"],
  );
  const broker = await mavenClasspath(["org.apache.pinot:pinot-broker:1.5.1"], ["*:*"]);
  const folder = await mkdtemp(join(tmpdir(), "shufflewatch-bench-"));
  try {
    const file = join(folder, "segments.txt");
    await writeFile(file, rows.map(({ name, start, end }) => `${name} ${start} ${end}`).join("\n"));
    const output = await run("java", ["-Xmx3g", "-cp", `${broker}:${core}`, HARNESS, file, ...queries]);
    return Array.from(output.matchAll(/^result (\d+) (\S+)$/gm), ([, segments, ms]) => ({
      segments: Number(segments),
      ms: Number(ms),
    }));
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Like Pinot's `prune`, each call starts from a compiled filter. */
function planner(sql: string): () => Windows {
  const query = parseQuery(sql);
  const plan = query.ok ? planQuery(query, SCHEMA, { now: START }) : query;
  assert(plan.ok && plan.trace.table.time);
  const { time: column } = plan.trace.table;
  return () => windowsOf(plan.trace.routed, column);
}

/** Both sides build from the text of ZooKeeper records, and must select the same number of segments. */
export async function compareWithPinot(size: number, shape: Shape): Promise<Row[]> {
  const rows = tableOf(size, shape);
  const span = (size / PARTITIONS) * HOUR;
  const queries = [3 * HOUR, span / 2].map(
    (width) => `SELECT * FROM trips WHERE ts BETWEEN ${START + span / 4} AND ${START + span / 4 + width}`,
  );
  const [build, narrow, wide] = await timePinot(rows, queries);

  const records = rows.map(({ name, start, end }) => ({
    name,
    fields: {
      "segment.start.time": String(start),
      "segment.end.time": String(end),
      "segment.time.unit": "MILLISECONDS",
    },
  }));
  const buildIndex = (): SegmentIndex =>
    SegmentIndex.of(records.map(({ name, fields }) => ({ name, interval: segmentInterval(fields) })));
  const index = buildIndex();
  const [narrowWindows, wideWindows] = queries.map(planner);
  const compare = (work: string, pinot: Timing, target: number, ours: () => number): Row => {
    const { segments, ms } = time(ours);
    assert.equal(segments, pinot.segments);
    const input = `${size.toLocaleString("en")} segments, ${shape}`;
    return { work, input, unit: "µs", ours: ms * 1000, beside: pinot.ms * 1000, target, lowerIsBetter: true };
  };
  return [
    compare("Listing a narrow window", narrow, 2, () => index.list(narrowWindows()).length),
    compare("Listing a wide window", wide, 2, () => index.list(wideWindows()).length),
    compare("Counting a wide window", wide, 100, () => index.count(wideWindows())),
    // Last, or collecting its garbage would be charged to the queries.
    compare("Building the segment index", build, 2, () => buildIndex().size),
  ];
}

export const benchmark: Benchmark = async function* () {
  if (spawnSync("mvn", ["-version"]).status !== 0) {
    yield "Pinot's pruner needs Java 17 and Maven, so it was left out.";
    return;
  }
  for (const size of [100_000, 1_000_000])
    for (const shape of Object.keys(SHAPES) as Shape[]) yield* await compareWithPinot(size, shape);
};
