import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { embeddedDatabase } from "@/lib/db/embedded";
import { knownMigrations } from "@/lib/db/migrate";
import { scratchDatabase } from "../support/database";
import { rowsOf } from "../support/exports";
import { chartTotals, reportsOf } from "../support/history";
import { freePort, runCli, serve, withServer } from "../support/product";
import { verdictsOf } from "../support/verdicts";

vi.setConfig({ testTimeout: 300_000 });

async function newDatabase() {
  const { env, remove } = await scratchDatabase();
  onTestFinished(remove);
  return env;
}

/** Reaches behind the product, while it is stopped. */
async function runSql(env, sql) {
  const embedded = embeddedDatabase(`${env.SHUFFLEWATCH_DATA_DIR}/database`);
  const pool = new pg.Pool(env.DATABASE_URL ? { connectionString: env.DATABASE_URL } : embedded.poolConfig);
  return pool.query(sql).finally(() => pool.end().then(embedded.close));
}

test("rejudge derives wrong verdicts again from the evidence, and counts nothing twice", async () => {
  const env = await newDatabase();
  const time = Date.now() - 60_000;
  const conclusions = async (api) => [
    await verdictsOf(api, "healthy"),
    await verdictsOf(api, "faulty"),
    await chartTotals(api, "/shuffles/mismatches", time),
  ];
  const right = await withServer(env, async (api) => {
    await api.ingest([...reportsOf("healthy", time, false), ...reportsOf("faulty", time, true)]);
    return conclusions(api);
  });
  await runSql(
    env,
    `UPDATE shuffle_records SET result = 'whole_match' WHERE result LIKE '%mismatch';
     UPDATE routing_queries SET verdict = 'short';
     UPDATE checkpoints SET track = NULL, status = 'v1_unassessed'`,
  );
  expect(await withServer(env, conclusions)).not.toEqual(right);

  const { code, stdout } = await runCli(["rejudge"], env);
  expect([code, stdout]).toEqual([0, "shuffle: judged 2 again\nrouting: judged 2 again\nmigration: judged 2 again\n"]);
  expect(await withServer(env, conclusions)).toEqual(right);
});

test("removing the demo leaves no row of it, and every real one", async () => {
  const env = await newDatabase();
  async function stored(name) {
    const file = `${env.SHUFFLEWATCH_DATA_DIR}/${name}`;
    await runCli(["export", file], env);
    return Object.entries(rowsOf(file)).map(([table, rows]) => [table, rows.length]);
  }
  await withServer(env, (api) => api.ingest(reportsOf("real", Date.now(), true)));
  const before = await stored("before");

  await withServer(env, async (api) => {
    const target = { SHUFFLEWATCH_URL: api.url, SHUFFLEWATCH_TOKEN: api.token };
    expect(await runCli(["demo"], target)).toMatchObject({ code: 0, stdout: expect.stringContaining("See them at") });
    const areas = (await api.list("/incidents", { cluster: "demo:*" })).map(({ area }) => area);
    expect(areas).toEqual(expect.arrayContaining(["shuffle", "routing", "migration"]));
    expect(await runCli(["demo", "--remove"], target)).toMatchObject({ code: 0 });
  });
  expect(await stored("after")).toEqual(before);
});

test("sign-in prints a link, or says why it cannot", async () => {
  const env = await newDatabase();
  const server = await serve(env);
  onTestFinished(async () => void (await server.stop()));
  const local = { ...env, PORT: new URL(server.url).port };
  const { stdout } = await runCli(["sign-in"], local);
  expect(stdout.startsWith(`${server.url}/sign-in`), stdout).toBe(true);
  expect((await runCli(["sign-in"], { ...local, SHUFFLEWATCH_TOKEN: "wrong" })).stderr).toMatch(/answered 401/);
  expect((await runCli(["sign-in"], { ...env, PORT: String(await freePort()) })).stderr).toMatch(/^Cannot reach/);
});

test("an older release refuses a newer database, and can still export it", async () => {
  const env = await newDatabase();
  await withServer(env, async () => {});
  await runSql(env, "INSERT INTO _prisma_migrations (id, checksum, migration_name) VALUES ('', '', '9999_later')");
  const stderr = "This database was written by a newer shufflewatch (migration 9999_later). Upgrade this one.\n";
  for (const command of ["serve", "rejudge"]) {
    expect(await runCli([command], { ...env, PORT: "0" })).toMatchObject({ code: 2, stderr });
  }
  expect(await runCli(["export", "-"], env)).toMatchObject({ code: 0 });
});

test.runIf(process.env.TEST_DATABASE_URL)("replicas that start at once apply each migration once", async () => {
  const env = await newDatabase();
  await Promise.all([1, 2, 3, 4].map(() => withServer(env, (api) => api.get("/clusters"))));
  const { rows } = await runSql(env, "SELECT migration_name AS name FROM _prisma_migrations ORDER BY 1");
  expect(rows.map(({ name }) => name)).toEqual(knownMigrations());
});
