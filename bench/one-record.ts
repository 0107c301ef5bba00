// One record a request, beside a Next route that does nothing.
import assert from "node:assert/strict";
import { spawn, execFileSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { packageRoot } from "@/lib/package-root";
import { freePort } from "@/tests/support/product";
import { pinotTable, range, shuffleRecords } from "@/tests/support/workload";
import type { Benchmark } from "./measure";
import { bodiesOf, openPostgres, postAll, startProduct, type Bench } from "./product";

const WARM_UP = 2000;
const TIMED = 4000;

async function startEmptyRoute(): Promise<{ url: string; token: string } & AsyncDisposable> {
  const next = join(packageRoot, "node_modules/next/dist/bin/next");
  const options = {
    cwd: join(import.meta.dirname, "empty-route"),
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  };
  execFileSync(process.execPath, [next, "build"], options);
  const port = String(await freePort());
  const server = spawn(process.execPath, [next, "start", "-H", "127.0.0.1", "-p", port], options);
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(url).catch(() => null))) await sleep(100);
  return {
    url,
    token: "",
    [Symbol.asyncDispose]: async () => void (server.kill("SIGKILL") && (await once(server, "exit"))),
  };
}

interface Workload {
  input: string;
  /** Sends what the records are judged against, and gives the records. */
  prepare(product: Bench): Promise<object[]>;
  check(product: Bench): Promise<void>;
}

const WORKLOADS: Workload[] = [
  {
    input: "reader reports",
    async prepare({ api }) {
      const records = [...shuffleRecords({ cluster: "c", appId: "app", mappers: 20, partitions: WARM_UP + TIMED })];
      await api.ingest(records.filter(({ type }) => type !== "shuffle.reader"));
      return records.filter(({ type }) => type === "shuffle.reader");
    },
    check: async ({ api }) => assert.equal((await api.get("/shuffles/c/app/0")).status, "verified"),
  },
  {
    input: "Pinot queries",
    async prepare({ api }) {
      const table = pinotTable("c", 10_000, Date.now() - 120_000);
      await api.ingest(table.snapshot());
      return range(WARM_UP + TIMED).map((id) => table.query(id, 1 + (id % 500)));
    },
    async check({ api }) {
      const verdicts = (await api.list("/routing/queries", { cluster: "c" })).map(({ verdict }) => verdict);
      assert.deepEqual(verdicts, Array(WARM_UP + TIMED).fill("ok"));
    },
  },
];

async function requestsPerSecond(target: { url: string; token: string }, bodies: Buffer[]): Promise<number> {
  await postAll(target, bodies.slice(0, WARM_UP));
  return TIMED / (await postAll(target, bodies.slice(WARM_UP)));
}

export const benchmark: Benchmark = async function* () {
  await using emptyRoute = await startEmptyRoute();
  await using postgres = await openPostgres();
  for (const { input, prepare, check } of WORKLOADS) {
    await using product = await startProduct(postgres);
    const bodies = [...bodiesOf(await prepare(product), 1)];
    // An agent's own token, which costs a look-up that the admin token does not.
    const { token } = await product.api.post("/tokens", { name: "agent", scope: "ingest" });
    const ours = await requestsPerSecond({ url: product.api.url, token }, bodies);
    await check(product);
    const beside = await requestsPerSecond(emptyRoute, bodies);
    yield { work: "One record a request", input, unit: "requests/s", ours, beside, target: 0.5 };
  }
};
