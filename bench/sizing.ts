// What one ordinary shuffle costs on a Postgres server, from its arrival until retention removes it.
import { readFileSync } from "node:fs";
import { connect } from "@/lib/db/client";
import { shuffleArea } from "@/lib/shuffle/area";
import { pruneInTurn } from "@/lib/storage/retention";
import { range, shuffleRecords } from "@/tests/support/workload";
import { type Benchmark, seconds } from "./measure";
import { type Bench, bodiesOf, openPostgres, postAll, startProduct } from "./product";

const SHAPE = { cluster: "sizing", mappers: 50, partitions: 200, packed: true };
const [WARM_UP, SHUFFLES] = [100, 400];
const MILLION_A_DAY = 1e6 / 86_400;

function shuffleBodies(name: string, count: number): Buffer[] {
  const records = range(count).flatMap((seed) =>
    [...shuffleRecords({ ...SHAPE, appId: `${name}-${seed >> 3}`, seed })].map((record) => ({
      ...record,
      shuffleId: seed,
    })),
  );
  return [...bodiesOf(records, 250)];
}

/** User and system time. Linux counts it in hundredths of a second. */
function cpuMs(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

async function cpuMsByProcess({ pid, pool }: Bench): Promise<Map<number, number>> {
  const { rows } = await pool.query("SELECT pid FROM pg_stat_activity WHERE backend_type <> 'autovacuum worker'");
  return new Map([pid, ...rows.map((row) => row.pid)].map((id) => [id, cpuMs(id)]));
}

async function kilobytesEach({ api }: Bench): Promise<string> {
  return (Number((await api.get("/storage")).bytes) / 1000 / (WARM_UP + SHUFFLES)).toFixed(0);
}

export const benchmark: Benchmark = async function* () {
  await using postgres = await openPostgres();
  await using product = await startProduct(postgres);
  await postAll(product.api, shuffleBodies("warm", WARM_UP));
  const bodies = shuffleBodies("app", SHUFFLES);
  const before = await cpuMsByProcess(product);
  const ingestSeconds = await postAll(product.api, bodies);
  const spent = [...(await cpuMsByProcess(product))].map(([pid, ms]) => (ms - (before.get(pid) ?? 0)) / SHUFFLES);
  const { verified } = (await product.api.get("/shuffles/coverage")).shuffles;
  if (verified !== WARM_UP + SHUFFLES) throw new Error(`Only ${verified} shuffles were verified.`);

  const row = { input: "50 mappers × 200 partitions", unit: "shuffles/s", beside: MILLION_A_DAY, target: 1 };
  yield { ...row, work: "Ingest, beside a million shuffles a day", ours: SHUFFLES / ingestSeconds };
  const [server, ...backends] = spent;
  const database = backends.reduce((sum, ms) => sum + ms);
  yield `CPU for each shuffle: ${server.toFixed(1)} ms in the server, ${database.toFixed(1)} ms in Postgres`;

  connect(product.pool);
  const [never, now] = [new Date(0), new Date()];
  const whole = await kilobytesEach(product);
  const thinning = await seconds(() => pruneInTurn([shuffleArea], { bulk: now, records: never, charts: never }));
  await product.pool.query("VACUUM FULL");
  yield `Disk for each shuffle: ${whole} kB, and ${await kilobytesEach(product)} kB without its arrays`;
  const deleting = await seconds(() => pruneInTurn([shuffleArea], { bulk: never, records: now, charts: never }));
  yield {
    ...row,
    work: "Retention, beside a million shuffles a day",
    ours: (WARM_UP + SHUFFLES) / (thinning + deleting),
  };
};
