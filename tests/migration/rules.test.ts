import { describe, expect, test } from "vitest";

import { advance } from "@/lib/migration/rules/advance";
import { compareOffsets } from "@/lib/migration/rules/offsets";
import { isReadFrom } from "@/lib/migration/rules/source-logs";
import { sourcesOf } from "@/lib/migration/rules/sources";

import { committed, filesOf, judgeScans, planOf, v1, v2, without } from "./checkpoints";

const NAMES = ["payments", "refunds", "adjustments"];
const kafka = (next) => `{"orders":{"0":${next}}}`;
const delta = (version, index = -1, table = "t") =>
  `{"reservoirId":"${table}","reservoirVersion":${version},"index":${index}}`;
const driftsOf = (...scans) => judgeScans(scans).drifts.map(({ code, source, batch }) => [code, source, batch]);

test.each([
  ['{"a":{"0":1,"1":2}}', '{ "a": {"1":2, "0":1} }', "same"],
  [kafka("9007199254740993"), kafka("9007199254740992"), "backward"],
  [kafka(1), '{"orders":{"0":1,"1":0}}', "forward"],
  ['{"a":{"0":1},"b":{"0":1}}', '{"a":{"0":2}}', "narrowed"],
  [delta(5), delta(5, -100), "same"],
  [delta(5), delta(5, -20), "forward"],
  [delta(5, 40), delta(6), "forward"],
  [delta(5), delta(9, -1, "other"), "replaced"],
  ["3", '{"logOffset":4}', "forward"],
  ['{"feed:eu":{"0":9}}', '{"feed:eu":{"0":1}}', "changed"],
])("%s to %s is %s", (before, after, movement) => expect(compareOffsets(before, after)).toBe(movement));

test.each([
  ["file:///data/pay/a.json", "/data/pay/", true],
  ["file:///data/payments/a.json", "/data/pay", false],
  ["s3a://lake/in/day=1/a", "s3://lake/in/*/", true],
  ["s3a://lake/in/a", "s3a://pond/in", false],
  ["hdfs://nn/my%20data/a", "/my data", true],
  ["file:///home/x/in/a", "./in", true],
])("files at %s read from %s: %s", (root, declared, fits) => expect(isReadFrom(root, declared)).toBe(fits));

describe("between batches", () => {
  test("a topic reset is seen once, also across scans that share no file", () => {
    const later = committed(300, [v1([kafka(4)]), v1([kafka(9)])]);
    expect(driftsOf(committed(7, [v1([kafka(500)])]), later, later)).toEqual([["OFFSET_WENT_BACK", "0", 300]]);
  });

  test("a replaced table, a vanished source and a renamed one", () => {
    const batches = [
      { a: delta(3), b: "1", c: "1" },
      { a: delta(0, -1, "new"), b: "1", c: "1" },
      { b: "1", c: "1" },
      { b: "1", d: "0" },
    ];
    expect(
      driftsOf(
        committed(
          0,
          batches.map((offsets) => v2(offsets)),
        ),
      ),
    ).toEqual([
      ["TABLE_REPLACED", "a", 1],
      ["SOURCE_VANISHED", "a", 2],
      ["SOURCE_RENAMED", "c", 3],
    ]);
  });

  test("a restored backup went back, but deleting an open or damaged batch did not", () => {
    const three = committed(0, [v1(["1"]), v1(["2"]), v1(["3"])]);
    const two = without(three, "offsets/2", "commits/2");
    expect(driftsOf(three, two)).toEqual([["OFFSET_WENT_BACK", "0", 1]]);
    expect(driftsOf(without(three, "commits/2"), two)).toEqual([]);
    expect(driftsOf(three, { ...three, "offsets/2": "" }, two)).toEqual([]);
  });

  test("a wiped checkpoint and a new query id", () => {
    expect(driftsOf(committed(4, [v1(["9"])]), {}, committed(0, [v1(["10"])], "query-2"))).toEqual([
      ["OFFSETS_VANISHED", null, 4],
      ["QUERY_ID_CHANGED", null, null],
    ]);
  });

  test("a fall back to V1 is seen after the V2 files are gone", () => {
    expect(judgeScans([committed(4, [v2({ a: "1" })]), committed(200, [v1(["2"]), v1(["3"])])]).status).toBe(
      "upgrade_failed",
    );
  });
});

describe("a query that does not say whether it runs", () => {
  const open = (batch) => without(committed(batch - 1, [v1(["1"]), v1(["1"])]), `commits/${batch}`);

  test("keeps one status while its batches rise, open or not", () => {
    const scans = [open(1), open(2), committed(2, [v1(["1"]), v1(["1"])]), open(4), open(4)];
    for (const count of [2, 3, 4, 5])
      expect(judgeScans(scans.slice(0, count), planOf(["a"])).status).toBe("v1_ready_after_stop");
  });

  test("is blocked by a batch that stays open", () => {
    expect(judgeScans([open(1), ...Array(8).fill(open(2))], planOf(["a"])).blockers).toEqual(["UNCOMMITTED_BATCH"]);
  });
});

describe("verification", () => {
  test("without names it finds what it can, and claims no pass", () => {
    expect(judgeScans([filesOf("constructed/upgrade-rewound")]).findings).toEqual({ OFFSET_REWOUND: ["payments"] });
    expect(judgeScans([filesOf("constructed/upgrade-swapped")])).toMatchObject({
      verification: null,
      gaps: ["NAMES_UNDECLARED"],
    });
  });

  test("a plan for a later start cannot undo a pass, but can correct a wrong one", () => {
    const files = filesOf("constructed/upgrade-named");
    const reordered = NAMES.toReversed();
    expect(judgeScans([files], planOf(NAMES), planOf(reordered, { time: 1 })).verification).toBe("verified");
    expect(judgeScans([files], planOf(reordered), planOf(NAMES, { time: 1 })).verification).toBe("verified");
    expect(judgeScans([files], planOf(NAMES, { time: -1 }), planOf(reordered)).verification).toBe("failed");
  });

  test("undoing or redoing a failed upgrade clears it, with no new alarm", () => {
    const swapped = filesOf("constructed/upgrade-swapped");
    const redone = { ...swapped, "offsets/4": filesOf("constructed/upgrade-named")["offsets/4"] };
    expect(judgeScans([swapped, without(swapped, "offsets/4", "commits/4")], planOf(NAMES))).toMatchObject({
      status: "v1_ready",
      drifts: [],
    });
    expect(judgeScans([swapped, redone], planOf(NAMES))).toMatchObject({ verification: "verified", drifts: [] });
  });

  test("is never made against a later batch", () => {
    const verdict = judgeScans([committed(3, [v1(["1"])]), committed(9, [v2({ a: "8" })])], planOf(["a"]));
    expect(verdict).toMatchObject({ status: "v2_named", verification: "unverifiable" });
  });

  test("outlives the upgrade's files and their commits", () => {
    const later = without(committed(90, [v2({ a: "8" })]), "commits/90");
    const verdict = judgeScans([committed(3, [v1(["1"]), v2({ a: "1" })]), later], planOf(["a"]));
    expect(verdict).toMatchObject({ status: "v2_named", verification: "verified" });
  });

  test("is proven only by a later commit", () => {
    expect(judgeScans([filesOf("constructed/upgrade-named")], planOf(NAMES)).upgrade.proven).toBe(false);
    expect(judgeScans([filesOf("constructed/upgrade-named-then-running")], planOf(NAMES)).upgrade.proven).toBe(true);
  });
});

test("a reader used twice does not look like a changed order", () => {
  const sourcePaths = ["/data/in/events", "/data/in/events", "/data/in/audits"];
  expect(judgeScans([filesOf("real/v1-self-union")], planOf([null, null, null], { sourcePaths })).blockers).toEqual([]);
});

test("suggests names, and starting offsets from the last committed batch", () => {
  const sourcesIn = (files) => sourcesOf(advance(null, { time: 0, files }));
  expect(sourcesIn(filesOf("real/v1-three-sources")).map(({ suggestedName }) => suggestedName)).toEqual(NAMES);
  const [orders, customers] = sourcesIn(without(filesOf("constructed/v1-kafka-delta"), "commits/812"));
  expect(orders.suggestedName).toBe("orders");
  expect(orders.freshStart.option.value).toBe('{"orders":{"2":5120,"1":4870,"0":9007199254740993}}');
  expect(customers.freshStart.option).toEqual({ name: "startingVersion", value: "96" });
});
