import { describe, expect, test } from "vitest";
import { seededRandom } from "@/lib/demo/random";
import { SimulatedShuffle } from "@/lib/shuffle/simulation";
import { rejudge } from "@/lib/shuffle/store/rejudge";
import { newCluster, testServer } from "../support/server";
import { inBatches } from "../support/workload";
import { bare, CASES, injectFault } from "./faults";
import { expectationsOf, recordsOf, SCENARIOS, scrambled } from "./support";

const api = await testServer();
const pathOf = ({ cluster, appId, shuffleId }) => `/shuffles/${cluster}/${appId}/${shuffleId}`;
const simulate = (plan) =>
  new SimulatedShuffle(
    { cluster: newCluster(), appId: "app", shuffleId: 0, mappers: 3, partitions: 2, ...plan },
    seededRandom(3),
  );
const healthy = (shuffle) => shuffle.number([shuffle.registration(), ...shuffle.mappers(), ...shuffle.readers()]);

/** Sends many shuffles side by side, so that each request holds a few records of every one. */
async function sendTogether(shuffles, size) {
  const queues = shuffles.map((records) => inBatches(records, size));
  while (queues.some((queue) => queue.length > 0)) await api.ingest(queues.flatMap((queue) => queue.shift() ?? []));
}

async function expectCelebornsVerdicts(cluster) {
  for (const vector of SCENARIOS) {
    const path = pathOf({ cluster, appId: vector.id, shuffleId: vector.shuffle.shuffleId });
    const lists = { mappers: await api.list(`${path}/mappers`), reads: await api.list(`${path}/reads`) };
    expect(lists, vector.id).toMatchObject(expectationsOf(vector));
  }
}

describe("Celeborn's verdicts", () => {
  const all = (cluster) => SCENARIOS.map((vector) => recordsOf(vector, { cluster, appId: vector.id }));

  test("one record at a time, and again after judging everything anew", async () => {
    const cluster = newCluster();
    await sendTogether(all(cluster), 1);
    await expectCelebornsVerdicts(cluster);
    const overview = async () => [
      await api.list("/shuffles", { cluster }),
      await api.list("/shuffles/failures", { cluster }),
      (await api.list("/shuffles/applications", { cluster })).sort((a, b) => a.appId.localeCompare(b.appId)),
      (await api.get("/shuffles/coverage", { cluster })).shuffles,
    ];
    const before = await overview();
    expect(await rejudge()).toBe(SCENARIOS.length);
    await expectCelebornsVerdicts(cluster);
    expect(await overview()).toEqual(before);
  }, 240_000);

  test("scrambled and repeated", async () => {
    const cluster = newCluster();
    const random = seededRandom(5);
    await sendTogether(
      all(cluster).map((records) => scrambled([...records, ...records.slice(0, 3)], random)),
      3,
    );
    await expectCelebornsVerdicts(cluster);
  });
});

test.each([
  ["whole", (records) => records, 1000],
  ["in order", (records) => records, 2],
  ["scrambled", (records) => scrambled(records, seededRandom(9)), 5],
  ["without seq, mappers last", (records) => lateMappers(records), 6],
])("every kind of fault is named from stored evidence: %s", async (_, deliver, size) => {
  const random = seededRandom(size);
  const cluster = newCluster();
  const runs = CASES.map((chosen, shuffleId) => injectFault(chosen, random, { cluster, appId: "app", shuffleId }));
  await sendTogether(
    runs.map(({ records }) => deliver(records)),
    size,
  );
  for (const [shuffleId, { status, findings }] of runs.entries()) {
    const stored = await api.get(pathOf({ cluster, appId: "app", shuffleId }));
    expect([stored.status, stored.findings.map(bare)], JSON.stringify(CASES[shuffleId])).toEqual([status, findings]);
  }
});

function lateMappers(records) {
  const order = ["shuffle.registered", "shuffle.reader", "shuffle.mapper", "shuffle.expired"];
  return order
    .flatMap((type) => records.filter((record) => record.type === type))
    .map((record) => ({ ...record, seq: undefined }));
}

describe("ingest", () => {
  test("a replay is a duplicate in any spelling, and another record under the same seq is refused", async () => {
    const records = healthy(simulate());
    await api.ingest(records);
    const packed = {
      crc32PerPartition: Buffer.from(Int32Array.from(records[1].crc32PerPartition).buffer).toString("base64"),
      bytesWrittenPerPartition: records[1].bytesWrittenPerPartition.map(Number),
    };
    expect(await api.ingest(records.with(1, { ...records[1], ...packed }))).toMatchObject({
      accepted: 0,
      duplicates: 6,
    });
    const others = [
      [1, 2],
      [1, 2 ** 40],
    ].map((bytes) => ({ ...records[1], bytesWrittenPerPartition: bytes }));
    expect((await api.request("POST", "/ingest", others)).body.rejected.map(({ pointer }) => pointer)).toEqual([
      "#/seq",
      "#/seq",
    ]);
  });

  test.each([
    [{ crc32PerPartition: [1, 2 ** 32] }, "#/crc32PerPartition/1"],
    [{ crc32PerPartition: "AAAAAAA=" }, "#/crc32PerPartition"],
    [{ crc32PerPartition: "AAAA!!!!AAAAAAAA" }, "#/crc32PerPartition"],
    [{ crc32PerPartition: undefined }, "#/crc32PerPartition"],
    [{ bytesWrittenPerPartition: [1.5] }, "#/bytesWrittenPerPartition/0"],
    [{ bytesWrittenPerPartition: ["9223372036854775808"] }, "#/bytesWrittenPerPartition/0"],
    [{ numPartitions: 1_000_001 }, "#/numPartitions"],
  ])("rejects %o", async (change, pointer) => {
    const reply = await api.request("POST", "/ingest", { ...healthy(simulate())[1], ...change });
    expect([reply.status, reply.body.rejected[0].pointer]).toEqual([422, pointer]);
  });

  test("the first record frees thousands that waited for it", async () => {
    const shuffle = simulate({ mappers: 2, partitions: 4500 });
    const [first, ...rest] = healthy(shuffle);
    await api.ingest(rest);
    expect(await api.get(pathOf(shuffle.plan))).toMatchObject({
      status: "incomplete",
      missingRecords: 1,
      waiting: 4502,
    });
    await api.ingest(first);
    expect(await api.get(pathOf(shuffle.plan))).toMatchObject({ status: "verified", waiting: 0, reads: 4500 });
  });

  test("racing senders count each record once", async () => {
    const shuffle = simulate({ mappers: 40, partitions: 10 });
    const results = await Promise.all(
      [1, 2, 3, 4].flatMap((seed) => inBatches(scrambled(healthy(shuffle), seededRandom(seed)), 9).map(api.ingest)),
    );
    expect(results.reduce((sum, { accepted }) => sum + accepted, 0)).toBe(51);
    expect((await api.get(pathOf(shuffle.plan))).status).toBe("verified");
  });

  test("extreme indexes are evidence, and every page of the shuffle still opens", async () => {
    const extremes = [-(2 ** 31), -1, 0, 2 ** 31 - 2, 2 ** 31 - 1];
    for (const partitionType of ["REDUCE", "MAP"]) {
      const shuffle = simulate({ partitionType });
      const reads = extremes.flatMap((partitionId) =>
        extremes.flatMap((startMapIndex) =>
          extremes.map((endMapIndex) => shuffle.reader(partitionId, [], { startMapIndex, endMapIndex })),
        ),
      );
      const mappers = extremes.map((id) =>
        shuffle.mapper(0, { mapId: id, attemptId: id, ...(partitionType === "MAP" && { partitionId: id }) }),
      );
      const registration = shuffle.registration({ numPartitions: undefined });
      await sendTogether([shuffle.number([registration, ...reads, ...shuffle.mappers(), ...mappers, ...reads])], 60);
      const path = pathOf(shuffle.plan);
      expect(await api.list(`${path}/reads`)).toHaveLength(250);
      for (const page of ["", "/partitions", "/records", ...extremes.map((id) => `/partitions/${id}`)])
        await api.get(path + page);
    }
  });
});

describe("partitions", () => {
  test("the map of a million declared partitions zooms in to the damaged one", async () => {
    const shuffle = simulate({ mappers: 1 });
    const damaged = shuffle.reader(765_432, shuffle.column(0));
    await api.ingest(
      shuffle.number([
        shuffle.registration({ numPartitions: 1_000_000 }),
        ...shuffle.mappers(),
        damaged,
        shuffle.reader(1),
      ]),
    );
    const path = `${pathOf(shuffle.plan)}/partitions`;
    const all = await api.get(path);
    expect(all).toMatchObject({ perTile: 10_000, counts: { mismatched: 1, verified: 1, unread: 1, empty: 999_997 } });
    expect(all.tiles.indexOf("mismatched")).toBe(76);
    expect((await api.get(path, { first: "765400", end: "765500" })).tiles.indexOf("mismatched")).toBe(32);
  });

  test("a partition lists its mappers and ranges with the damaged ones marked", async () => {
    const shuffle = simulate({ mappers: 5 });
    const cells = shuffle.column(1);
    const reads = [
      shuffle.reader(1, cells.slice(0, 2), { startMapIndex: 0, endMapIndex: 2 }),
      shuffle.reader(1, [cells[2]], { startMapIndex: 2, endMapIndex: 4 }),
    ];
    await api.ingest(shuffle.number([...shuffle.mappers(), ...reads]));
    const path = pathOf(shuffle.plan);
    const shares = await api.list(`${path}/partitions/1`, { limit: "2" });
    expect(shares.map(({ mark }) => mark)).toEqual([null, null, "in_range", "named", null]);
    expect(shares.map(({ written }) => written.bytes)).toEqual(cells.map(({ bytes }) => String(bytes)));
    expect((await api.list(`${path}/reads`, { partitionId: "1" })).map(({ isDamaged }) => isDamaged)).toEqual([
      false,
      true,
    ]);
  });
});
