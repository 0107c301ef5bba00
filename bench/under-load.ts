// The dashboard's requests during full-rate ingest, beside the same requests on an idle server.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fork } from "node:child_process";
import { join } from "node:path";
import type { Client } from "@/tests/support/client";
import { mixedRound, range } from "@/tests/support/workload";
import { percentile, seconds, type Benchmark } from "./measure";
import { openPostgres, startProduct } from "./product";

const PAGE_REQUESTS = [
  "/clusters",
  "/incidents",
  "/shuffles/mismatches",
  "/routing/inflation",
  "/migrations/summary",
  "/shuffles",
  "/shuffles/round-0/app/0",
  "/routing/tables",
  "/routing/tables/round-0/trips_REALTIME",
  "/migrations",
];

async function slowMilliseconds(api: Client, rounds: number): Promise<number> {
  const times: number[] = [];
  for (const path of range(rounds).flatMap(() => PAGE_REQUESTS)) {
    times.push(await seconds(() => api.get(path)));
    await sleep(10);
  }
  return 1000 * percentile(times, 0.95);
}

export const benchmark: Benchmark = async function* () {
  await using postgres = await openPostgres();
  await using product = await startProduct(postgres);
  const { api } = product;
  await api.ingest(range(100).flatMap((round) => mixedRound(round, Date.now() - 3_600_000).records));
  await slowMilliseconds(api, 10);
  for (const input of ["mapper and reader reports", "Pinot queries"]) {
    const load = fork(join(import.meta.dirname, "steady-load.ts"), [api.url, api.token, input]);
    await once(load, "message");
    const ours = await slowMilliseconds(api, 30);
    load.disconnect();
    if ((await once(load, "exit"))[0] !== 0) throw new Error("The load ended early.");
    const beside = await slowMilliseconds(api, 30);
    yield { work: "Dashboard p95 under load", input, unit: "ms", ours, beside, target: 1 / 3, lowerIsBetter: true };
  }
};
