// What a person waits for: start-up, each command, and each page with large data. Each stands beside a budget.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { chromiumPath } from "@/e2e/support/chromium";
import { packageRoot } from "@/lib/package-root";
import { createClient, type Client } from "@/tests/support/client";
import { scratchDatabase } from "@/tests/support/database";
import { runCli, serve, type Environment } from "@/tests/support/product";
import { checkpointScan, pinotTable, range, shuffleRecords } from "@/tests/support/workload";
import { seconds, type Benchmark, type Row } from "./measure";
import { bodiesOf, postAll } from "./product";

const wait = (work: string, input: string, ours: number, budget: number): Row => {
  return { work, input, unit: "s", ours, beside: budget, target: 1, lowerIsBetter: true };
};

async function command(input: string, args: string[], env: Environment, budget: number, code = 0): Promise<Row> {
  const time = await seconds(async () => {
    const ended = await runCli(args, env);
    assert.equal(ended.code, code, ended.stderr);
  });
  return wait("Command", input, time, budget);
}

const dense = { cluster: "c", appId: "dense", mappers: 2000, partitions: 2000, lostMapper: 7, packed: true };

async function fill(api: Client): Promise<void> {
  const time = Date.now() - 120_000;
  const table = pinotTable("c", 100_000, time);
  const queries = range(20_000).map((id) => table.query(id, 1 + (id % 500), 576));
  const scans = range(1000).map((id) => checkpointScan("c", `s3a://lake/${id}`, 0, time, id % 20 === 0));
  await postAll(api, bodiesOf(shuffleRecords(dense), 100), 1);
  await postAll(api, bodiesOf(shuffleRecords({ ...dense, appId: "wide", mappers: 10, partitions: 100_000 }), 2000), 1);
  await postAll(api, bodiesOf([table.snapshot(), ...queries, ...scans], 500), 1);
}

async function* pages(api: Client): AsyncGenerator<Row> {
  const [incident] = (await api.get("/incidents")).items;
  const [checkpoint] = (await api.get("/migrations")).items;
  const paths = {
    overview: "/",
    incident: `/incidents/${incident.id}`,
    shuffles: "/shuffles",
    "a shuffle of 2,000 × 2,000": "/shuffles/c/dense/0",
    "a shuffle of 100,000 partitions": "/shuffles/c/wide/0",
    tables: "/routing",
    "a table of 100,000 segments": "/routing/tables/c/trips_REALTIME",
    "a query on it": "/routing/queries/c/broker-0/0",
    "1,000 checkpoints": "/migrations",
    "a checkpoint": `/migrations/c/${checkpoint.id}`,
    sources: "/sources",
    settings: "/settings",
  };
  await using browser = await chromium.launch({
    executablePath: chromiumPath(),
    args: ["--disable-background-networking"],
  });
  const page = await browser.newPage({ baseURL: api.url });
  await page.request.post("/api/v1/session", { data: { token: api.token } });
  for (const [input, path] of Object.entries(paths)) {
    const time = await seconds(async () => {
      await page.goto(path);
      await page.waitForFunction(
        () => document.querySelector("h1") && !document.querySelector('[aria-label="Loading"]'),
      );
    });
    yield wait("Page", input, time, 2);
  }
}

export const benchmark: Benchmark = async function* () {
  const database = await scratchDatabase("");
  const inScratch = (name: string): string => join(database.env.SHUFFLEWATCH_DATA_DIR, name);
  const env = { SHUFFLEWATCH_DATA_DIR: inScratch("first"), SHUFFLEWATCH_ADMIN_TOKEN: "bench" };
  let server!: Awaited<ReturnType<typeof serve>>;
  try {
    yield wait("Start-up", "first, embedded", await seconds(async () => (server = await serve(env))), 10);
    const online = { SHUFFLEWATCH_URL: server.url, SHUFFLEWATCH_TOKEN: "bench" };
    yield await command("demo", ["demo"], online, 10);
    yield await command("demo --remove", ["demo", "--remove"], online, 2);
    await fill(createClient(server.url, "bench"));
    await server.stop();
    yield wait("Start-up", "again, with large data", await seconds(async () => (server = await serve(env))), 3);
    yield* pages(createClient(server.url, "bench"));
    await server.stop();

    const [evidence, backup] = [inScratch("evidence.ndjson"), inScratch("backup.gz")];
    writeFileSync(evidence, Array.from(shuffleRecords(dense), (record) => JSON.stringify(record)).join("\n"));
    const checkpoint = join(packageRoot, "tests/vectors/spark/real/v1-commit-log-v2");
    yield await command("--help", ["--help"], {}, 0.3);
    yield await command("check checkpoint", ["check", "checkpoint", checkpoint], {}, 1);
    yield await command("check shuffle, 2,000 × 2,000", ["check", "shuffle", evidence], {}, 2, 1);
    yield await command("export of the large data", ["export", backup], env, 20);
    yield await command("import of it", ["import", backup], database.env, 20);
    yield await command("rejudge of it", ["rejudge"], env, 20);
  } finally {
    await server?.stop();
    await database.remove();
  }
};
