// Reader reports in batches of 500, stored and judged, beside storing them unjudged with Prisma's createMany.
import { randomUUID } from "node:crypto";
import { PrismaPg } from "@prisma/adapter-pg";
import pLimit from "p-limit";
import { PrismaClient } from "@/lib/db/generated/client";
import { KINDS } from "@/lib/shuffle/store/record-rows";
import { type Benchmark, medianSeconds } from "./measure";
import { openPostgres, startProduct } from "./product";
import { describe, loadOf, sendRepeatedly, type Shape } from "./shuffle-load";

const SHAPES: Shape[] = [
  { mappers: 10, partitions: 20_000 },
  { mappers: 50, partitions: 50_000, sparseness: 10, lostMapper: 7 },
];
const CLIENTS = 8;
const BASELINE_BODIES = 20;

/** Into the product's own table, with its indexes. It gets its bodies without HTTP, and checks nothing. */
async function createMany(prisma: PrismaClient, bodies: Buffer[]): Promise<void> {
  const subjectId = randomUUID();
  await pLimit(CLIENTS).map(bodies, (body) => {
    const records: { seq: number; partitionId: number; crc32: number; bytesWritten: number }[] = JSON.parse(`${body}`);
    const data = records.map(({ seq, partitionId, crc32, bytesWritten }) => ({
      ...{ subjectId, position: seq, timeMs: Date.now(), kind: KINDS["shuffle.reader"] },
      ...{ slot: partitionId, startIndex: 0, endIndex: 0, body: JSON.stringify({ crc32, bytesWritten }) },
    }));
    return prisma.shuffleRecord.createMany({ data });
  });
}

export const benchmark: Benchmark = async function* () {
  await using postgres = await openPostgres();
  await using product = await startProduct(postgres);
  await using embedded = await startProduct();
  const prisma = new PrismaClient({ adapter: new PrismaPg(product.pool) });
  for (const shape of SHAPES) {
    const load = loadOf({ ...shape, packed: true });
    const common = { input: describe(shape), unit: "reads/s" };
    const rateOf = async ({ api }: typeof product): Promise<number> =>
      shape.partitions / (await sendRepeatedly(api, load)).readerSeconds;
    const ours = await rateOf(product);
    const sample = load.readers.slice(0, BASELINE_BODIES);
    const sampled = (shape.partitions * sample.length) / load.readers.length;
    const beside = sampled / (await medianSeconds(3, () => createMany(prisma, sample)));
    yield { ...common, work: "Reader reports", ours, beside, target: 5 };
    const work = "Reader reports: embedded beside Postgres";
    yield { ...common, work, ours: await rateOf(embedded), beside: ours, target: 0.5 };
  }
};
