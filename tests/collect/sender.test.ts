import { expect, test } from "vitest";
import { Sender } from "@/lib/collect/common/sender";
import { fakeIngest, TOKEN } from "./fake-ingest";

const numbered = (count) => Array.from({ length: count }, (_, n) => ({ type: "test", n }));

test("sends in order, in batches, under the source's name", async () => {
  const server = await fakeIngest();
  const delivery = await new Sender({ source: "hôte: a.log" }).send(numbered(4500));
  expect(delivery).toEqual({ accepted: 4500, duplicates: 0, rejected: [] });
  expect(server.stored).toEqual(numbered(4500));
  expect(server.requests.map((request) => request.size)).toEqual([2000, 2000, 500]);
  expect(server.requests[0]).toMatchObject({
    url: "/api/v1/ingest",
    headers: { authorization: `Bearer ${TOKEN}`, "shufflewatch-source": "h%C3%B4te%3A%20a.log" },
  });
});

test("keeps requests of several records under 4 MiB", async () => {
  const server = await fakeIngest();
  await new Sender().send([1.5, 1.5, 1.5, 5].map((mebibytes) => ({ text: "x".repeat(mebibytes * 2 ** 20) })));
  expect(server.requests.map((request) => request.size)).toEqual([2, 1, 1]);
});

test("rides out cut connections and overload, and heeds Retry-After", async () => {
  const faults = ["hang up", { status: 502 }, { status: 503, headers: { "Retry-After": "1" } }];
  const server = await fakeIngest((_, number) => faults[number - 1]);
  const outages = [];
  await new Sender({ firstPauseMs: 1, onOutage: (cause) => outages.push(cause) }).send(numbered(3));
  expect(server.stored).toEqual(numbered(3));
  expect(server.requests[3].at - server.requests[2].at).toBeGreaterThan(900);
  expect(outages).toEqual([expect.stringContaining("Cannot reach"), expect.any(String), expect.any(String), null]);
});

test("gives up with the cause once its patience is spent", async () => {
  await fakeIngest(() => ({ status: 503, body: { detail: "the database is starting" } }));
  const sending = new Sender({ firstPauseMs: 1, patienceMs: 30 }).send(numbered(1));
  await expect(sending).rejects.toThrow("the database is starting");
});

test.each([200, 422])("hands back the records that a %i reply rejects", async (status) => {
  await fakeIngest(() => ({ status, body: { rejected: [{ index: 1, pointer: "#/n", detail: "is odd" }] } }));
  const { rejected } = await new Sender().send(numbered(2));
  expect(rejected).toEqual([{ record: { type: "test", n: 1 }, pointer: "#/n", detail: "is odd" }]);
});

test("splits a batch that a proxy finds too large, and loses only the record that cannot pass", async () => {
  const server = await fakeIngest((records) => (records.some(({ n }) => n === 5) ? { status: 413 } : undefined));
  const { accepted, rejected } = await new Sender().send(numbered(8));
  expect(server.stored.map(({ n }) => n)).toEqual([0, 1, 2, 3, 4, 6, 7]);
  expect([accepted, rejected.map(({ record }) => record.n)]).toEqual([7, [5]]);
});

test.each([
  [{ status: 401 }, "SHUFFLEWATCH_TOKEN"],
  [{ status: 403 }, "ingest scope"],
  [{ status: 200, body: "<html>Sign in</html>" }, "SHUFFLEWATCH_URL"],
  [{ status: 307, headers: { Location: "/elsewhere" } }, "SHUFFLEWATCH_URL"],
])("stops at once on %j", async (reply, advice) => {
  const server = await fakeIngest(() => reply);
  await expect(new Sender().send(numbered(1))).rejects.toThrow(advice);
  expect(server.requests).toHaveLength(1);
});

test("keeps secrets out of its errors", async () => {
  const { url } = await fakeIngest();
  for (const address of [
    { url, token: "hunter2\nx" },
    { url: url.replace("//", "//me:hunter2@"), token: TOKEN },
  ]) {
    const error = await new Sender({ address }).send(numbered(1)).catch((thrown) => thrown);
    expect(error.message).toContain("SHUFFLEWATCH_");
    expect(error.message).not.toContain("hunter2");
  }
});
