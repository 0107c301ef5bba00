import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { discover } from "@/lib/collect/checkpoints/discover";
import { openStorage } from "@/lib/collect/checkpoints/open-storage";
import { Outbox } from "@/lib/collect/checkpoints/outbox";
import { readCheckpoint } from "@/lib/collect/checkpoints/read-checkpoint";
import { Watch } from "@/lib/collect/checkpoints/watch";
import { listenOnLoopback } from "../support/loopback";
import { committed, filesOf, judgeScans, planOf, v1, v2, VECTORS } from "./checkpoints";

/** A storage over `tree.files`, which a test may replace, that logs what it is asked. */
function memoryStorage(tree) {
  const calls = [];
  return {
    uri: "mem://root",
    calls,
    async list(path) {
      calls.push(`list ${path}`);
      const prefix = path && `${path}/`;
      const below = Object.keys(tree.files).filter((name) => name.startsWith(prefix));
      const entries = new Map(
        below.map((name) => name.slice(prefix.length).split("/")).map((parts) => [parts[0], parts.length > 1]),
      );
      return below.length > 0 ? [...entries].map(([name, isDirectory]) => ({ name, isDirectory })) : null;
    },
    async read(path) {
      calls.push(`read ${path}`);
      return typeof tree.files[path] === "string" ? Buffer.from(tree.files[path]) : null;
    },
  };
}

const under = (root, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${root}/${path}`, text]));
const search = (storage) => discover(storage, 4, new AbortController().signal, () => {});

/** The last 100 batches up to `newest`, ten a second, of a query that is upgraded in batch 1000. */
function fastQuery(newest) {
  const texts = Array.from({ length: 100 }, (_, at) => newest - 99 + at).map((batch) =>
    (batch < 1000 ? v1([String(batch)]) : v2({ ticks: String(batch - 1) })).replace(
      "{",
      `{"batchTimestampMs":${batch * 100},`,
    ),
  );
  return { ...committed(newest - 99, texts), "state/0/7/1.delta": "binary" };
}

test("finds checkpoints under a root without entering them", async () => {
  const storage = memoryStorage({
    files: {
      ...under("a", fastQuery(200)),
      ...under("team/b", fastQuery(200)),
      "table/day=1/part": "",
      "table/metadata/v1.json": "",
    },
  });
  expect(await search(storage)).toEqual({ paths: ["a", "team/b"], problems: [] });
  expect(storage.calls.filter((call) => /state|offsets|day=/.test(call))).toEqual([]);
  expect((await search(await openStorage(`${VECTORS}/nowhere`, {}))).problems).toEqual([
    expect.stringContaining("does not exist"),
  ]);
});

test("finds an upgrade among a hundred batches in a few reads", async () => {
  const storage = memoryStorage({ files: fastQuery(1037) });
  const files = await readCheckpoint(storage, "", { depth: 2, withSourceLogs: false });
  expect(judgeScans([files], planOf(["ticks"]))).toMatchObject({ verification: "verified", facts: { stateful: true } });
  expect(storage.calls.length).toBeLessThan(18);
  expect(storage.calls.indexOf("list commits")).toBeLessThan(storage.calls.indexOf("list offsets"));
  expect(storage.calls.filter((call) => call.includes("state"))).toEqual(["list state"]);
});

test("watches a fast V1 query closely, and keeps its upgrade through an outage", async () => {
  const tree = {};
  const watch = new Watch(memoryStorage(tree), "", 30_000);
  const outbox = new Outbox();
  for (let second = 0; second < 600; second++) {
    tree.files = fastQuery(310 + second * 10);
    const sighting = watch.isDue(second * 1000) && (await watch.scan(second * 1000));
    if (sighting) outbox.add(sighting);
  }
  const waiting = outbox.take();
  expect(waiting.length).toBeLessThan(5);
  expect(judgeScans(waiting, planOf(["ticks"]))).toMatchObject({ verification: "verified", drifts: [] });
});

test("a root that goes away is a problem, not a deleted checkpoint", async () => {
  await expect(new Watch(memoryStorage({ files: {} }), "a", 1000).scan(0)).rejects.toThrow("gone or empty");
  expect((await new Watch(memoryStorage({ files: { "b/metadata": "" } }), "a", 1000).scan(0)).files).toEqual({});
});

test("reads through WebHDFS, and reports a refusal in its words", async () => {
  const hdfs = memoryStorage({ files: under("my jobs/orders", filesOf("constructed/upgrade-named")) });
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    const path = decodeURIComponent(pathname).replace("/webhdfs/v1/", "");
    const fail = (status, exception, message) =>
      response.writeHead(status).end(JSON.stringify({ RemoteException: { exception, message } }));
    if (path === "private") return fail(403, "AccessControlException", "Permission denied");
    if (searchParams.get("op") === "OPEN") {
      if (searchParams.has("datanode")) return response.end(await hdfs.read(path));
      return response.writeHead(307, { location: `${request.url}&datanode` }).end();
    }
    const entries = await hdfs.list(path);
    if (!entries) return fail(404, "FileNotFoundException", "File does not exist");
    const FileStatus = entries.map(({ name, isDirectory }) => ({
      pathSuffix: name,
      type: isDirectory ? "DIRECTORY" : "FILE",
    }));
    response.end(JSON.stringify({ FileStatuses: { FileStatus } }));
  });
  const options = { webhdfsUrl: await listenOnLoopback(server) };
  onTestFinished(() => void server.close());

  const storage = await openStorage("hdfs://warehouse/my jobs/", options);
  const sighting = await new Watch(storage, (await search(storage)).paths[0], 1000).scan(0);
  expect(sighting.location).toBe("hdfs://warehouse/my jobs/orders");
  expect(judgeScans([sighting], planOf(["payments", "refunds", "adjustments"])).verification).toBe("verified");
  expect((await search(await openStorage("hdfs://warehouse/private", options))).problems[0]).toContain(
    "403: Permission denied",
  );
});

test.each([
  ["gs://bucket/a", /Cannot read gs/],
  ["s3a://key:secret@bucket/a", /credentials in the environment/],
  ["hdfs://warehouse/a", /--webhdfs-url/],
])("refuses %s", (uri, cause) => expect(openStorage(uri, {})).rejects.toThrow(cause));
