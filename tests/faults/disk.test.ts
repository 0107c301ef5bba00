// Runs the server's own jobs with periods of a minute or less. Retention sweeps once a minute, so this takes
// DISK_MINUTES, at least 9, and runs only when that is set.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "vitest";
import { scratchDatabase } from "../support/database";
import { startPostgres } from "../support/postgres";
import { withServer } from "../support/product";
import { checkpointScan, pinotTable, range, shuffleRecords } from "../support/workload";

const MINUTES = Number(process.env.DISK_MINUTES ?? 0);
const ROUND_MS = 2000;
const inDays = (seconds: number) => String(seconds / 86_400);
const PERIODS = {
  SHUFFLEWATCH_KEEP_BULK_DAYS: inDays(10),
  SHUFFLEWATCH_KEEP_RECORDS_DAYS: inDays(40),
  SHUFFLEWATCH_KEEP_CHARTS_DAYS: inDays(60),
};

function reportsOf(round: number) {
  const time = Date.now();
  const table = pinotTable("steady", 50, time);
  return [
    ...shuffleRecords({ cluster: "steady", appId: `app-${round}`, mappers: 40, partitions: 300, seed: round }),
    table.snapshot(),
    ...range(20).map((at) => ({ ...table.query(round * 20 + at, 1 + at), time })),
    checkpointScan("steady", "s3a://lake/steady", round, time),
  ];
}

const bytesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0)
    .reduce((sum, size) => sum + size, 0);

const megabytes = (sizes: number[]) => sizes.map((bytes) => (bytes / 1e6).toFixed(0)).join(", ");

test.runIf(MINUTES > 0).concurrent.for(["the embedded database", "Postgres"])(
  "disk use levels off on %s",
  { timeout: (MINUTES + 10) * 60_000 },
  async (kind, { expect, onTestFinished }) => {
    const postgres = kind === "Postgres" ? await startPostgres() : undefined;
    const { env, remove } = await scratchDatabase(postgres?.url ?? "");
    onTestFinished(() => remove().then(postgres?.stop));

    const [tables, folder] = [[], []] as number[][];
    await withServer({ ...env, ...PERIODS }, async (api) => {
      for (let round = 0, start = Date.now(); tables.length <= MINUTES; round++) {
        if (round % (60_000 / ROUND_MS) === 0) {
          tables.push(Number((await api.get("/storage")).bytes));
          folder.push(bytesUnder(env.SHUFFLEWATCH_DATA_DIR));
        }
        await api.ingest(reportsOf(round));
        await sleep(Math.max(0, start + (round + 1) * ROUND_MS - Date.now()));
      }
    });
    console.log(`Tables on ${kind}, MB by minute: ${megabytes(tables)}`);
    if (!postgres) console.log(`Its whole folder: ${megabytes(folder)}`);

    // Nothing is deleted in the first minute. The last three together may not add as much as it did.
    expect(Math.max(...tables.slice(-3)) - Math.max(...tables.slice(0, -3))).toBeLessThan(tables[1] - tables[0]);
  },
);
