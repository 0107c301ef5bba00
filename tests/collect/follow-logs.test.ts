import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { gzipSync } from "node:zlib";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Collector } from "@/lib/collect/common/collector";
import { Positions } from "@/lib/collect/logs/follow/positions";
import { LogCollection } from "@/lib/collect/logs/log-collection";
import { capture, fakeIngest } from "./fake-ingest";
import { celebornLog, queryLine } from "./log-samples";

let folder, log, server, stderr, refusing;

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), "shufflewatch-logs-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  log = join(folder, "broker.log");
  refusing = null;
  server = await fakeIngest(() => refusing);
  stderr = capture(process.stderr);
});

function start(paths, options = {}) {
  const collector = new Collector({ kind: "logs", watching: "test", options: { cluster: "east", ...options } });
  const positions = new Positions(join(folder, "positions"), "scope");
  const collection = new LogCollection(collector, { timeZone: "UTC", broker: "b1", positions, pollMs: 10 });
  const done = collector.run(() => collection.run(paths, () => {}));
  const stop = () => (collector.stop(), done);
  onTestFinished(stop);
  return { done, stop };
}

const once = (...paths) => start(paths, { once: true }).done;
const queries = (...ids) => ids.map((id) => queryLine(id)).join("");
const sent = () => server.ofType("routing.query").map(({ requestId }) => Number(requestId));
const arrived = (...ids) => vi.waitFor(() => expect(sent()).toEqual(ids), { timeout: 20_000, interval: 10 });

/** Each ends with an empty or missing live file. */
const ROTATIONS = {
  renamed: (to) => renameSync(log, to),
  "copied and truncated": (to) => (copyFileSync(log, to), truncateSync(log)),
  compressed: (to) => (writeFileSync(`${to}.gz`, gzipSync(readFileSync(log))), rmSync(log)),
};

describe.each(Object.entries(ROTATIONS))("a log that is %s", (_, rotate) => {
  test("is followed with nothing lost or repeated", async () => {
    writeFileSync(log, queries(1, 2));
    start([log]);
    await arrived(1, 2);
    appendFileSync(log, queries(3));
    rotate(`${log}.1`);
    writeFileSync(log, queries(4, 5, 6, 7));
    await arrived(1, 2, 3, 4, 5, 6, 7);
  });

  test("twice while the collector is down is caught up with", async () => {
    writeFileSync(log, queries(1));
    writeFileSync(join(folder, "broker-2.log"), queries(99));
    await once(log);
    appendFileSync(log, queries(2));
    rotate(`${log}.2`);
    writeFileSync(log, queries(3));
    rotate(`${log}.1`);
    writeFileSync(log, queries(4));
    expect(await once(log)).toBe(true);
    expect(sent()).toEqual([1, 2, 3, 4]);
  });
});

test("a writer that keeps to its renamed file is read until it begins the new one", async () => {
  writeFileSync(log, queries(1));
  start([log]);
  await arrived(1);
  renameSync(log, join(folder, "old"));
  writeFileSync(log, "");
  appendFileSync(join(folder, "old"), queries(2));
  await arrived(1, 2);
  appendFileSync(log, queries(3));
  await arrived(1, 2, 3);
});

test("half a line waits for its other half, across a restart too", async () => {
  const line = queryLine(2, "SELECT 1 FROM t WHERE ts < 1773");
  writeFileSync(log, queries(1) + line.slice(0, -3));
  const first = start([log]);
  await vi.waitFor(() => expect(server.requests.length).toBeGreaterThan(0));
  await first.stop();
  appendFileSync(log, line.slice(-3));
  await once(log);
  expect(server.ofType("routing.query").map(({ sql }) => sql)).toEqual([
    "SELECT 1 FROM orders",
    "SELECT 1 FROM t WHERE ts < 1773",
  ]);
});

test("a resumed log still knows its application", async () => {
  const lines = celebornLog("spark-driver-rerun.log").split(/(?<=\n)/);
  writeFileSync(log, lines.slice(0, 20).join(""));
  await once(log);
  appendFileSync(log, lines.slice(20).join(""));
  await once(log);
  await once(log);
  const reads = server.ofType("shuffle.logged");
  expect(reads.map(({ reason }) => reason).sort()).toEqual([
    "whole_match",
    "whole_match",
    "whole_match",
    "whole_mismatch",
  ]);
  expect(reads.map(({ appId }) => appId)).toEqual(Array(4).fill("app-20270102164231-0000"));
});

test("what the server did not take is read again", async () => {
  writeFileSync(log, queries(1, 2));
  refusing = { status: 401 };
  expect(await once(log)).toBe(false);
  refusing = null;
  await once(log);
  expect(sent()).toEqual([1, 2]);
});

test("a folder is read at any depth, and watched for new files", async () => {
  const logs = join(folder, "logs");
  mkdirSync(join(logs, "deep"), { recursive: true });
  writeFileSync(join(logs, "deep", "a.gz"), gzipSync(queries(1)));
  start([logs]);
  await arrived(1);
  writeFileSync(join(logs, "b"), queries(2));
  await arrived(1, 2);
});

test("reads Zstandard, in which Spark 4 writes its event logs", async () => {
  // One frame with one raw block, as the format allows.
  const frame = (text) => {
    const header = Buffer.from("28b52ffd0058000000", "hex");
    header.writeUIntLE((text.length << 3) | 1, 6, 3);
    return Buffer.concat([header, Buffer.from(text)]);
  };
  const events = celebornLog("spark-eventlog-skew.jsonl");
  writeFileSync(log, Buffer.concat([frame(events.slice(0, 999)), frame(events.slice(999))]));
  expect(await once(log)).toBe(true);
  expect(server.ofType("shuffle.logged")).toMatchObject([{ reason: "parts_mismatch" }]);
});

test("each log that cannot be read is named with its cause, and costs the others nothing", async () => {
  const files = {
    "cut.gz": gzipSync(queries(7, 8), { level: 0 }).subarray(0, -12),
    "a.zip": "PK\x03\x04",
    wide: Buffer.from("\uFEFFx", "utf16le"),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  writeFileSync(log, queries(1));
  expect(await once(...[...Object.keys(files), "missing"].map((name) => join(folder, name)), log)).toBe(false);
  expect(sent()).toEqual([7, 1]);
  for (const cause of [
    "cut.gz: its gzip data is cut short",
    "zip format",
    "Save it as UTF-8",
    "missing: there is no such file",
  ]) {
    expect(stderr()).toContain(cause);
  }
});

test("a pipe's lines are sent while it stays open, and a stop ends the wait for more", async () => {
  const stdin = new PassThrough();
  const spy = vi.spyOn(process, "stdin", "get").mockReturnValue(stdin as never);
  onTestFinished(() => spy.mockRestore());
  const run = start(["-"]);
  stdin.write(queries(1, 2));
  await arrived(1, 2);
  expect(await run.stop()).toBe(true);
});
