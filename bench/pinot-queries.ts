// Pinot queries in batches of 500, stored and judged, beside storing them unjudged with Prisma's createMany.
import { randomUUID } from "node:crypto";
import { PrismaPg } from "@prisma/adapter-pg";
import { PrismaClient } from "@/lib/db/generated/client";
import { type Benchmark, percentile, seconds } from "./measure";
import { MINUTE, type Traffic, pinotFederation } from "./pinot-inputs";
import { type Bench, bodiesOf, openPostgres, postAll, startProduct } from "./product";

const BATCH = 500;
const CLIENTS = 8;
const ROUND_QUERIES = 8000;
const ROUNDS = 3;

const CASES: [segments: number, traffic: Traffic][] = [
  [100_000, "healthy"],
  [100_000, "inflated"],
  [10_000, "healthy"],
];

/** It is spared HTTP, validation and all indexes but the key. */
async function storeUnjudged(prisma: PrismaClient, bodies: Buffer[]): Promise<number> {
  const [subjectId, receivedAt] = [randomUUID(), new Date()];
  const pending = bodies.values();
  async function client(): Promise<void> {
    for (const body of pending) {
      const reports: { requestId: string; time: number }[] = JSON.parse(body.toString());
      const unjudged = { subjectId, tableId: subjectId, receivedAt, verdict: "", isClose: false, outcome: 0 };
      const data = reports.map((report) => ({ ...unjudged, requestId: report.requestId, timeMs: report.time, report }));
      await prisma.routingQuery.createMany({ data, skipDuplicates: true });
    }
  }
  return seconds(() => Promise.all(Array.from({ length: CLIENTS }, client)));
}

async function baselineOn({ pool }: Bench): Promise<PrismaClient> {
  await pool.query(`CREATE SCHEMA baseline;
    CREATE TABLE baseline.routing_queries (LIKE routing_queries, PRIMARY KEY (subject_id, request_id))`);
  return new PrismaClient({ adapter: new PrismaPg(pool, { schema: "baseline" }) });
}

export const benchmark: Benchmark = async function* () {
  await using postgres = await openPostgres();
  await using onPostgres = await startProduct(postgres);
  await using embedded = await startProduct();
  const prisma = await baselineOn(onPostgres);

  for (const [size, traffic] of CASES) {
    const pinot = pinotFederation(`${traffic}-${size}`, size, Date.now() - (ROUNDS + 1) * MINUTE);
    const held = (record: object): object[] => (traffic === "healthy" ? [record] : pinot.inBoth(record));
    const send = async (records: object[]): Promise<void> => {
      for (const { api } of [onPostgres, embedded]) await postAll(api, bodiesOf(records, 1), 1);
    };
    await send([...held(pinot.snapshot()), pinot.logicalTable]);

    // The three take turns, so that they meet the same machine. The first round warms them up.
    const times = { postgres: [] as number[], embedded: [] as number[], unjudged: [] as number[] };
    for (let minute = 0; minute <= ROUNDS; minute++) {
      if (minute > 0) await send(held(pinot.change(minute)));
      await pinot.settle();
      const bodies = [...bodiesOf(pinot.queries(ROUND_QUERIES, traffic, minute), BATCH)];
      times.postgres.push(await postAll(onPostgres.api, bodies, CLIENTS));
      times.embedded.push(await postAll(embedded.api, bodies, CLIENTS));
      times.unjudged.push(await storeUnjudged(prisma, bodies));
    }
    for (const { api } of [onPostgres, embedded]) await pinot.check(api, traffic);

    const rate = (of: keyof typeof times): number => ROUND_QUERIES / percentile(times[of].slice(1), 0.5);
    const row = { input: `${size.toLocaleString("en")} segments, ${traffic}`, unit: "queries/s" };
    yield {
      ...row,
      work: "Pinot queries, beside createMany",
      ours: rate("postgres"),
      beside: rate("unjudged"),
      target: 2,
    };
    yield {
      ...row,
      work: "Pinot queries, embedded beside Postgres",
      ours: rate("embedded"),
      beside: rate("postgres"),
      target: 0.5,
    };
  }
};
