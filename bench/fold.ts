import { deepStrictEqual } from "node:assert";
import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { packageRoot } from "@/lib/package-root";
import { bytesOfWords, type Cells, interleave } from "@/lib/shuffle/rules/cells";
import { Life, newLifeState } from "@/lib/shuffle/rules/life";
import { range, seededRandom } from "@/tests/support/workload";
import { percentile, type Benchmark } from "./measure";

const RUNS = 11;
const SHAPES = [
  { mappers: 2000, partitions: 2000, sparseness: 1 },
  { mappers: 2000, partitions: 2000, sparseness: 20 },
  { mappers: 20_000, partitions: 200, sparseness: 1 },
  { mappers: 1000, partitions: 20_000, sparseness: 1 },
  { mappers: 1000, partitions: 20_000, sparseness: 20 },
];

type Shape = (typeof SHAPES)[number];
type Arrays = [checksums: Int32Array, byteWords: Int32Array];

function mapperArrays({ mappers, partitions, sparseness }: Shape): Arrays[] {
  const random = seededRandom(1);
  return range(mappers).map(() => {
    const [checksums, byteWords] = [new Int32Array(partitions), new Int32Array(2 * partitions)];
    for (let at = 0; at < partitions; at++) {
      if (random() % sparseness !== 0) continue;
      checksums[at] = random();
      byteWords[2 * at] = 100 + (random() >>> 10);
    }
    return [checksums, byteWords];
  });
}

function foldAll(reports: Cells[], partitions: number): Life {
  const life = new Life(newLifeState(0));
  for (const cells of reports) life.fold(cells, partitions);
  return life;
}

function medianCpuSeconds(task: () => unknown): number {
  const times = range(2 * RUNS).map(() => {
    const before = process.cpuUsage();
    task();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1e6;
  });
  return percentile(times.slice(RUNS), 0.5);
}

/** The lines that Fold.java prints, or null without Java. */
async function foldInCeleborn(home: string, arrays: Arrays[], shape: Shape): Promise<string[] | null> {
  const folder = await mkdtemp(join(tmpdir(), "shufflewatch-bench-"));
  const input = join(folder, "cells");
  const program = ["-cp", join(home, "master-jars/*"), join(packageRoot, "agent/harness/Fold.java")];
  try {
    await writeFile(input, arrays.flat().map(bytesOfWords));
    const counts = [shape.mappers, shape.partitions, RUNS].map(String);
    return (await promisify(execFile)("java", [...program, input, ...counts])).stdout.trim().split(/\r?\n/);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
    throw error;
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Each side starts from reports that it has already decoded, warms up for as many runs as are timed, and uses one thread. */
export const benchmark: Benchmark = async function* () {
  const home = process.env.CELEBORN_HOME;
  if (!home) return yield "Skipped. Set CELEBORN_HOME to an unpacked Celeborn binary release, 0.7.0 or later.";
  for (const shape of SHAPES) {
    const { mappers, partitions, sparseness } = shape;
    const arrays = mapperArrays(shape);
    const printed = await foldInCeleborn(home, arrays, shape);
    if (!printed) return yield "Skipped. It needs a JDK, 11 or later, with java on the PATH.";
    const [besideSeconds, ...besideTotals] = printed;

    const reports = arrays.map((pair) => interleave(...pair));
    const life = foldAll(reports, partitions);
    const totals = range(partitions).map((partition) => life.writtenTo(partition));
    deepStrictEqual(
      totals.map(({ crc32, bytes }) => `${crc32} ${bytes}`),
      besideTotals,
    );
    const millionCells = (mappers * partitions) / 1e6;
    const size = `${mappers.toLocaleString("en")} × ${partitions.toLocaleString("en")}`;
    yield {
      work: "Folding checksums, beside Celeborn's `CommitMetadata`",
      input: `${size}, ${sparseness === 1 ? "dense" : `one cell in ${sparseness} filled`}`,
      unit: "million cells a CPU second",
      ours: millionCells / medianCpuSeconds(() => foldAll(reports, partitions)),
      beside: millionCells / Number(besideSeconds),
      target: 2,
    };
  }
};
