import { afterEach, beforeEach, expect, test } from "vitest";
import { authorizationFrom } from "@/lib/collect/pinot/client";
import { probeFilter } from "@/lib/collect/pinot/probe-filter";
import { Scanner } from "@/lib/collect/pinot/scanner";
import { mockPinot } from "./mock-pinot";

let controller, broker, sent, refuses;

beforeEach(async () => {
  [controller, broker] = [await mockPinot("east", "controller"), await mockPinot("east", "broker")];
  sent = [];
  refuses = () => false;
});

afterEach(() => [controller, broker].forEach((mock) => mock.close()));

function scannerWith(settings = {}) {
  const client = { timeoutMs: 10_000 };
  const send = async (records) => {
    sent.push(...records);
    return {
      rejected: records.filter(refuses).map((record) => ({ record, pointer: "#/baseTime", detail: "is unknown" })),
    };
  };
  return new Scanner(
    {
      controllerUrl: controller.url,
      controller: client,
      broker: client,
      brokers: [{ name: "b1", url: broker.url }],
      tables: [],
      remoteClusters: ["west"],
      concurrency: 2,
      probes: true,
      ...settings,
    },
    { send, progress: () => {}, signal: new AbortController().signal },
  );
}

const sentOf = (type, table?) =>
  sent.filter((record) => record.type === `routing.${type}` && (!table || record.table === table));

test("a scan reports the online set, the boundary, the logical table and the probes", async () => {
  expect(await scannerWith().scan()).toMatchObject({ tables: 2, probes: 2, problems: [] });
  const [offline] = sentOf("snapshot", "trips_OFFLINE");
  expect(offline).toMatchObject({
    pruners: ["time"],
    pinotVersion: "1.5.1",
    timeBoundary: expect.stringMatching(/^\d+$/),
    columns: { city: "STRING" },
  });
  expect(offline.segments).toHaveProperty("merged_trips_2026-03-06_0");
  expect(offline.segments).not.toHaveProperty("trips_2026-03-06_0");
  expect(sentOf("logicalTable")).toMatchObject([{ table: "trips_all", remoteClusters: ["west"] }]);
  expect(sentOf("probe")).toMatchObject([
    { table: "trips_REALTIME", segments: { length: 3 } },
    { table: "trips_all", remoteCount: 12 },
  ]);
});

test("it only reads, and sends each component its own credentials", async () => {
  const client = (authorization) => ({ timeoutMs: 10_000, authorization });
  await scannerWith({ controller: client("Basic abc"), broker: client("Bearer xyz") }).scan();
  expect(new Set(controller.requests.map(({ method, headers }) => `${method} ${headers.authorization}`))).toEqual(
    new Set(["GET Basic abc"]),
  );
  expect(new Set(broker.requests.map(({ headers }) => headers.authorization))).toEqual(new Set(["Bearer xyz"]));
  expect(broker.requests.filter(({ method }) => method !== "GET").map(({ path }) => path)).toEqual([
    "/query/sql",
    "/query/sql",
  ]);
});

test("later scans send only what changed, and everything again when the server lacks the base", async () => {
  const scanner = scannerWith();
  await scanner.scan();
  const [first] = sentOf("snapshot", "trips_REALTIME");
  const [gone] = Object.keys(first.segments);
  controller.intercept = ({ path }, body) => {
    if (path !== "/tables/trips/idealstate") return undefined;
    return {
      body: { ...body, REALTIME: { ...body.REALTIME, [gone]: { server: "OFFLINE" }, fresh: { server: "CONSUMING" } } },
    };
  };
  sent = [];
  await scanner.scan();
  expect(sentOf("snapshot")).toEqual([]);
  const [changes] = sentOf("snapshotChanges", "trips_REALTIME");
  expect(changes).toMatchObject({
    baseTime: first.time,
    removed: [gone],
    segmentCount: Object.keys(first.segments).length,
  });
  expect(changes.segments).toEqual({ fresh: null });

  refuses = ({ type }) => type === "routing.snapshotChanges";
  expect((await scanner.scan()).problems).toEqual([]);
  expect(sentOf("snapshot")).toHaveLength(2);
});

test("a dropped table is reported once, and one that only failed is not", async () => {
  const scanner = scannerWith();
  await scanner.scan();
  controller.intercept = ({ path }) => path === "/tables/trips" && { status: 500, body: "ZooKeeper is down" };
  expect((await scanner.scan()).problems).toEqual([expect.stringMatching(/^trips: .* 500: .*ZooKeeper/)]);
  expect(sentOf("tableDropped")).toEqual([]);
  controller.intercept = ({ path }) => path === "/tables" && { body: { tables: [] } };
  await scanner.scan();
  await scanner.scan();
  expect(sentOf("tableDropped").map(({ table }) => table)).toEqual(["trips_OFFLINE", "trips_REALTIME"]);
});

test("one broken table and one silent broker do not stop the rest", async () => {
  const silent = await mockPinot("east", "broker");
  silent.intercept = () => "hang";
  controller.intercept = ({ path }) =>
    ({ "/tables": { body: { tables: ["broken", "trips"] } }, "/tables/broken": { body: { OFFLINE: 5 } } })[path];
  const brokers = [
    { name: "silent", url: silent.url },
    { name: "b1", url: broker.url },
  ];
  const { problems } = await scannerWith({ brokers, broker: { timeoutMs: 1000 } }).scan();
  silent.close();
  expect(problems).toEqual([
    expect.stringMatching(/^broken: .*not Pinot's/),
    `${silent.url} did not answer within 1 s.`,
  ]);
  expect(silent.requests).toHaveLength(1);
  expect(sentOf("probe").map((probe) => probe.broker)).toEqual(["b1", "b1"]);
});

test("a hybrid table is not reported without its boundary", async () => {
  broker.close();
  expect((await scannerWith().scan()).problems).toEqual([
    expect.stringMatching(/^trips: Its time boundary cannot be read/),
  ]);
  expect(sentOf("snapshot")).toEqual([]);
});

test("a federated probe that half failed is a problem, not a count", async () => {
  const exceptions = [{ errorCode: 510, message: "Remote cluster is unavailable" }];
  broker.intercept = ({ body }, recorded) => body?.sql.startsWith("SET") && { body: { ...recorded, exceptions } };
  expect((await scannerWith().scan()).problems).toEqual([expect.stringContaining("error 510")]);
  expect(sentOf("probe", "trips_all")).toEqual([]);
});

test("it says what to do about a refusal, an unknown table and unnamed remote clusters", async () => {
  const { problems } = await scannerWith({ remoteClusters: [], tables: ["trips_all", "tripz"] }).scan();
  expect(problems).toEqual([expect.stringContaining("--remote-cluster"), "tripz: Pinot has no such table."]);
  expect(sentOf("snapshot")).toHaveLength(2);
  controller.intercept = () => ({ status: 401, body: {} });
  expect((await scannerWith().scan()).problems).toEqual([expect.stringContaining("PINOT_TOKEN")]);
});

test.each([
  ["ts", "LONG", "EPOCH", null, "ts = 4102444800000"],
  ["ts", "INT", "1:SECONDS:EPOCH", null, "ts = 2145916800"],
  ["timestamp", "TIMESTAMP", "EPOCH", null, '"timestamp" = 4102444800000'],
  ["date", "STRING", "SIMPLE_DATE_FORMAT|yyyy-MM-dd", null, `"date" = '2100-01-01'`],
  ["ts", "LONG", "EPOCH", "9999999999999", "ts = 2678400000"],
])(
  "the probe for %s %s %s asks for a time that the column can hold and no segment does",
  (name, dataType, format, end, filter) => {
    const segments = new Map([
      [
        "a",
        end && { "segment.start.time": "1700000000000", "segment.end.time": end, "segment.time.unit": "MILLISECONDS" },
      ],
    ]);
    expect(probeFilter({ timeColumn: { name, dataType, format }, segments })).toBe(filter);
  },
);

test("credentials come from the environment", () => {
  expect(authorizationFrom({}, "PINOT")).toBeUndefined();
  expect(authorizationFrom({ PINOT_USER: "admin", PINOT_PASSWORD: "verysecret" }, "PINOT")).toBe(
    "Basic YWRtaW46dmVyeXNlY3JldA==",
  );
  expect(authorizationFrom({ PINOT_TOKEN: "abc\r\n" }, "PINOT")).toBe("Bearer abc");
  expect(authorizationFrom({ PINOT_TOKEN: "Basic abc" }, "PINOT")).toBe("Basic abc");
  expect(() => authorizationFrom({ PINOT_TOKEN: "a", PINOT_USER: "b" }, "PINOT")).toThrow(/not both/);
});
