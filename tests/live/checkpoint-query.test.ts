import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { afterAll, expect, onTestFinished, test } from "vitest";

import { checkCheckpoint } from "@/lib/migration/check/check";

import { planOf } from "../migration/checkpoints";
import { newCluster, testServer } from "../support/server";
import { run, start, waitFor } from "./support/processes";
import { pyspark } from "./support/python";

const api = await testServer();
const folder = mkdtempSync(join(tmpdir(), "shufflewatch-query-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test("a real query raises no alarm while it runs and restarts, and real damage does", async () => {
  const { python, env } = await pyspark();
  const job = (...args) => [
    python,
    [join(import.meta.dirname, "streaming-query.py"), folder, ...args],
    { env, cwd: folder },
  ];
  const cluster = newCluster();
  const checkpoint = join(folder, "checkpoints/counts");
  const location = `file://${checkpoint}`;
  const read = async () => (await api.list("/migrations", { cluster, location }))[0];
  const incidents = () => api.list("/incidents", { cluster });

  const plan = planOf(["readings", "ticks"], { sourcePaths: [join(folder, "in/readings"), null] });
  await api.ingest({ type: "migration.plan", cluster, location, ...plan });
  const command = [
    "--import",
    "tsx",
    "lib/cli/main.ts",
    "collect",
    "checkpoints",
    "--interval=1",
    `--cluster=${cluster}`,
    join(folder, "checkpoints"),
  ];
  const collector = start(process.execPath, command, {
    env: { SHUFFLEWATCH_URL: api.url, SHUFFLEWATCH_TOKEN: api.token },
  });
  const spark = start(...job("45"));
  onTestFinished(() => Promise.all([collector.stop(), spark.stop()]));

  const scans = new Map();
  let checks = 0;
  let exitCode;
  void spark.exited.then((code) => (exitCode = code));
  while (exitCode === undefined) {
    await sleep(100);
    const seen = await read();
    if (seen.facts?.latestOffsetBatch == null) continue;
    scans.set(seen.scannedAt, seen);
    expect(seen).toMatchObject({ status: "v1_ready_after_stop", problems: [], blockers: [], drifts: [] });
    // Many more chances than the collector has to catch Spark between two writes.
    expect(await checkCheckpoint(checkpoint, { running: true })).toMatchObject({
      status: "v1_unassessed",
      problems: [],
      drifts: [],
    });
    checks++;
  }
  expect(exitCode, spark.output()).toBe(0);
  const seen = [...scans.values()].map(({ facts }) => facts);
  const open = seen.filter(({ pendingBatch }) => pendingBatch).length;
  console.log(
    `${seen.length} scans (${open} with a batch open) and ${checks} checks, up to batch ${seen.at(-1).latestOffsetBatch}`,
  );
  expect(open).toBeGreaterThan(0);
  expect(seen.at(-1).offsetBatches[0]).toBeGreaterThan(0);
  expect(seen.at(-1)).toMatchObject({ stateful: true, queryId: spark.output().match(/query id: (\S+)/)[1] });

  await run(...job("0", "--finish"));
  const planFile = join(folder, "plan.json");
  writeFileSync(planFile, JSON.stringify(plan));
  const gate = await checkCheckpoint(checkpoint, { plan: planFile });
  expect(gate).toMatchObject({
    status: "v1_ready",
    warnings: ["STATE_AT_RISK"],
    preview: { sourceDirCopies: { 0: "readings" } },
  });
  await waitFor(
    "the last batch",
    async () => (await read()).facts.latestCommitBatch === gate.facts.latestCommitBatch,
    30_000,
  );
  expect(await incidents()).toEqual([]);

  const newest = Math.max(...readdirSync(join(checkpoint, "offsets")).map(Number).filter(Number.isInteger));
  const damaged = join(checkpoint, `offsets/${newest + 1}`);
  writeFileSync(damaged, "");
  await waitFor("an incident", async () => (await incidents())[0]?.state === "open", 30_000);
  await expect(run(...job("0", "--finish"))).rejects.toThrow(/Incomplete log file/);
  rmSync(damaged);
  await waitFor("its resolution", async () => (await incidents())[0].state === "resolved", 30_000);
});
