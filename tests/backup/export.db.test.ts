import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { startReceiver } from "../channels/receivers";
import { scratchDatabase } from "../support/database";
import { linesOf, rowsOf } from "../support/exports";
import { answersOf, AWKWARD_TEXT, makeHistory, reportsOf } from "../support/history";
import { runCli, spawnCli, withServer } from "../support/product";
import { shuffleRecords } from "../support/workload";

vi.setConfig({ testTimeout: 300_000 });

const folder = mkdtempSync(join(tmpdir(), "shufflewatch-exports-"));
afterAll(() => rmSync(folder, { recursive: true }));
const backup = join(folder, "backup.gz");

async function newDatabase(...server: string[]) {
  const { env, remove } = await scratchDatabase(...server);
  onTestFinished(remove);
  return env;
}

async function expectSuccess(args, env) {
  const { code, stderr } = await runCli(args, env);
  expect(code, stderr).toBe(0);
}

async function expectRefusal(args, env, line) {
  const { code, stderr } = await runCli(args, env);
  expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringMatching(line)]]);
}

test("everything moves from the embedded database to another, and back", async () => {
  const [first, second, third] = [await newDatabase(""), await newDatabase(), await newDatabase("")];
  const receiver = await startReceiver();
  const history = await withServer(first, async (api) => {
    // A large row, among small ones.
    const wide = shuffleRecords({ cluster: "wide", appId: "app", mappers: 2, partitions: 30_000, packed: true });
    const [registered, mapper] = wide;
    await api.ingest([registered, mapper]);
    return makeHistory(api, receiver.url);
  });
  expect(history.answers.notes).toEqual([[AWKWARD_TEXT]]);

  await expectSuccess(["export", backup], first);
  expect(statSync(backup).mode & 0o777).toBe(0o600);
  await expectRefusal(["export", backup], first, /exists/);
  await expectSuccess(["import", backup], second);

  const [exporting, importing] = [spawnCli(["export", "-"], second), spawnCli(["import", "-"], third)];
  const piped = buffer(exporting.child.stdout);
  importing.child.stdin.end(await piped);
  expect([(await exporting.ended).code, (await importing.ended).code]).toEqual([0, 0]);
  writeFileSync(join(folder, "again.gz"), await piped);
  expect(rowsOf(join(folder, "again.gz"))).toEqual(rowsOf(backup));

  await expectRefusal(["import", backup], second, /already holds data/);
  await withServer(third, async (api) => {
    expect(await answersOf(api, history.time)).toEqual(history.answers);
    expect(await api.as(history.token).list("/incidents")).toHaveLength(3);
    expect(await api.ingest(history.sent)).toMatchObject({ accepted: 0 });
    // New incidents take numbers from sequences, which must be past the imported rows.
    await api.ingest(reportsOf("later", Date.now(), true));
    const { id } = (await api.list("/incidents", { cluster: "faulty" })).find(({ area }) => area === "shuffle");
    await api.post(`/incidents/${id}/notes`, { text: "after the move" });
    expect((await api.list(`/incidents/${id}/timeline`))[0].text).toBe("after the move");
  });
});

test("a cut, damaged or foreign file imports nothing", async () => {
  const fixture = join(import.meta.dirname, "formats/1/export.gz");
  const [whole, lines] = [readFileSync(fixture), linesOf(fixture)];
  const zip = (all) => gzipSync(`${all.join("\n")}\n`);
  const wrongChecksum = Buffer.from(whole);
  wrongChecksum[whole.length - 6] ^= 1;
  const header = JSON.parse(lines[0]);
  const files = [
    [whole.subarray(0, whole.length >> 1), /not a whole.*unexpected end/],
    [whole.subarray(0, -4), /not a whole.*unexpected end/],
    [wrongChecksum, /not a whole.*incorrect data check/],
    [zip(lines.slice(0, -1)), /not a whole.*ends early/],
    [zip(lines.toSpliced(-2, 1)), /not a whole.*holds \d+ of \d+ rows/],
    [zip(lines.toSpliced(1, 0, '{"table":"channels","rows":["(secret)"]}')), /not a whole.*a row is damaged/],
    [zip(lines.toSpliced(1, 0, '{"table":"pg_authid","rows":[]}')), /not a whole.*no table pg_authid/],
    [Buffer.concat([whole, whole]), /not a whole.*not in that format/],
    [Buffer.from("cluster,location\n"), /not a whole.*header/],
    [zip([JSON.stringify({ ...header, migrations: [...header.migrations, "9999_later"] })]), /newer shufflewatch/],
  ] as const;

  const env = await newDatabase();
  const file = join(folder, "bad.gz");
  await expectRefusal(["import", file], env, /Cannot read the export.*no such file/);
  for (const [bytes, line] of files) {
    writeFileSync(file, bytes);
    await expectRefusal(["import", file], env, line);
  }
  await expectSuccess(["import", fixture], env);
  await expectRefusal(["export", join(folder, "missing/backup.gz")], env, /Cannot write the export/);
});

test("a mistyped setting does not pass for an empty backup", async () => {
  const mistyped = join(folder, "mistyped");
  for (const env of [{ SHUFFLEWATCH_DATA_DIR: mistyped }, await newDatabase()]) {
    await expectRefusal(["export", join(folder, "empty.gz")], env, /never run on/);
    await expectRefusal(["rejudge"], env, /never run on/);
  }
  expect(existsSync(mistyped)).toBe(false);
  expect(readdirSync(folder).filter((name) => name.startsWith("empty"))).toEqual([]);
});
