import { afterAll, expect, test } from "vitest";
import { testServer } from "../support/server";
import { collectOnce } from "./collect-once";
import { mockPinot, sqlOf, truth } from "./mock-pinot";

const api = await testServer();
const [east, west, broker] = await Promise.all([
  mockPinot("east", "controller"),
  mockPinot("west", "controller"),
  mockPinot("east", "broker"),
]);
afterAll(() => [east, west, broker].forEach((mock) => mock.close()));

east.intercept = ({ path }, listed) =>
  path.startsWith("/v2/brokers") && {
    body: listed.map((entry) => ({ ...entry, host: "127.0.0.1", port: broker.port })),
  };

test("from Pinot's replies alone, the stuck segments are named and every count is right", async () => {
  await collectOnce(api, "pinot", west.url, "--cluster", "west");
  await collectOnce(api, "pinot", east.url, "--cluster", "east", "--remote-cluster", "west");

  for (const [table, cluster, inferred] of [
    ["trips_REALTIME", "east", false],
    ["trips_all", "west", true],
  ]) {
    const { stuck } = await api.get(`/routing/tables/east/${table}`);
    const found = stuck.find((entry) => entry.cluster === cluster);
    expect(found).toMatchObject({ broker: "Broker_east-broker-0.example.com_8099", inferred });
    expect(found.segments.toSorted()).toEqual(truth.stuck[cluster]);
  }
  for (const { file, expected } of truth.numSegmentsQueried) {
    expect(await api.post("/routing/explain", { cluster: "east", sql: sqlOf(file) }), file).toMatchObject({ expected });
  }
});

test("a password in the URL is refused without being repeated", async () => {
  const { code, stderr } = await collectOnce(api, "pinot", east.url.replace("//", "//admin:secret@")).catch(
    (error) => error,
  );
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining("PINOT_PASSWORD") });
  expect(stderr).not.toContain("secret");
});
