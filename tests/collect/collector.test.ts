import { expect, test } from "vitest";
import { Collector } from "@/lib/collect/common/collector";
import { capture, fakeIngest } from "./fake-ingest";

const collectorWith = (options) =>
  new Collector({ kind: "pinot", watching: "a controller", options: { cluster: "east", name: "c1", ...options } });

test("--once scans once, between a heartbeat and a sign-off", async () => {
  const server = await fakeIngest();
  const ok = await collectorWith({ once: true }).run((collector) =>
    collector.every(0, async () => void (await collector.send([{ type: "a" }, { type: "a", cluster: "west" }]))),
  );
  expect(ok).toBe(true);
  expect(server.ofType("a").map(({ cluster }) => cluster)).toEqual(["east", "west"]);
  expect(server.ofType("agent.heartbeat")).toMatchObject([
    { cluster: "east", name: "c1", kind: "pinot", intervalSeconds: 30, signOff: false },
    { signOff: true },
  ]);
});

test("a stop ends the wait between scans and signs off", async () => {
  const server = await fakeIngest();
  const ok = await collectorWith({}).run((collector) =>
    collector.every(3600, async () => void setImmediate(() => collector.stop())),
  );
  expect(ok).toBe(true);
  expect(server.stored.at(-1).signOff).toBe(true);
});

test("a standing collector that breaks says why and does not sign off", async () => {
  const server = await fakeIngest();
  const stderr = capture(process.stderr);
  expect(await collectorWith({}).run(() => Promise.reject(new Error("disk \x1b[2Jgone")))).toBe(false);
  expect(stderr()).toBe("Stopped early. disk gone\n");
  expect(server.stored.at(-1)).toMatchObject({ signOff: false, problems: [expect.stringContaining("gone")] });
});

test("a problem is printed once and fails a run under --once", async () => {
  await fakeIngest();
  const stderr = capture(process.stderr);
  const ok = await collectorWith({ once: true }).run(async (collector) => {
    collector.setProblems(["no such table"]);
    collector.setProblems(["no such table"]);
  });
  expect([ok, stderr()]).toEqual([false, "no such table\n"]);
});

test("--dry-run prints the records and contacts nobody", async () => {
  const server = await fakeIngest();
  const stdout = capture(process.stdout);
  await collectorWith({ dryRun: true }).run(async (collector) => void (await collector.send([{ type: "a" }])));
  expect(stdout()).toBe('{"type":"a","cluster":"east"}\n');
  expect(server.requests).toEqual([]);
});
