import fc from "fast-check";
import { expect, test } from "vitest";
import { Problem } from "@/lib/http/problem";
import { instant, int64 } from "@/lib/ingest/fields";
import { parseLines, parseRecords } from "@/lib/ingest/parse-body";

const options = { seed: 1, numRuns: 500 };
const values = (entries) => [...entries].map((entry) => entry.fault ?? entry.value);
const records = (text) => values(parseRecords(Buffer.from(text)));
const lines = (text) => values(parseLines(Buffer.from(text)));

const awkwardText = fc.string({ unit: fc.constantFrom(...'"\\[]{},\n é😀1') });
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(awkwardText, fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie("json"), { maxLength: 4 }),
    fc.dictionary(awkwardText, tie("json"), { maxKeys: 4, noNullPrototype: true }),
  ),
}));

test("an array, however indented, and its NDJSON give the same records", () => {
  fc.assert(
    fc.property(fc.array(json), fc.nat(2), (items, indent) => {
      expect(records(`\uFEFF${JSON.stringify(items, null, indent)}\r\n`)).toEqual(items);
      expect(lines(items.map((item) => `${JSON.stringify(item)}\r\n\r\n`).join(""))).toEqual(items);
    }),
    options,
  );
});

test("a long string ends at the right quote", () => {
  const unit = fc.constantFrom('"', "\\", "],", "x".repeat(23), "y".repeat(100));
  fc.assert(
    fc.property(fc.array(fc.string({ unit })), (items) => {
      expect(records(JSON.stringify(items))).toEqual(items);
      expect(lines(`"${"x".repeat(99)}\n${items.map((item) => JSON.stringify(item)).join("\n")}`).slice(1)).toEqual(
        items,
      );
    }),
    options,
  );
});

test("a damaged body is refused exactly when it is not JSON", () => {
  fc.assert(
    fc.property(fc.array(json), fc.nat(), fc.nat(3), awkwardText, (items, place, cut, inserted) => {
      const characters = [...JSON.stringify(items)];
      const text = characters.toSpliced(place % characters.length, cut, inserted).join("");
      let parsed;
      try {
        parsed = JSON.parse(text);
      } catch {
        return void expect(() => records(text)).toThrow(Problem);
      }
      expect(records(text)).toHaveLength(Array.isArray(parsed) ? parsed.length : 1);
    }),
    options,
  );
});

test("every 64-bit integer is read exactly", () => {
  fc.assert(
    fc.property(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), (value) => {
      expect(records(`[${value}, "${value}"]`).map((read) => int64.parse(read))).toEqual([value, value]);
    }),
    options,
  );
});

test("a long number changes nothing around it", () => {
  const near = [1e15, 1e15 + 1, 1e15 + 11, 0.1 + 0.2, -1e-7, "1000000000000001"];
  fc.assert(
    fc.property(json, fc.bigInt(2n ** 53n, 2n ** 63n), (other, long) => {
      const text = `{"a":${long},"__proto__":[${JSON.stringify([other, near])},-${long},1e15]}`;
      expect(Object.values(records(text)[0])).toEqual([long, [[other, near], -long, 1e15]]);
    }),
    options,
  );
});

test.each(["01234567890123456", "1234567890123456.", "1234567890123456-1", "{1234567890123456:1}"])(
  "%s is not JSON",
  (text) => expect(() => records(text)).toThrow(Problem),
);

test.each(["9223372036854775808", "1e19", "9007199254740993.0", "1.00000000000000000001", '"1.5"', '""'])(
  "%s is rejected as a 64-bit integer, not rounded",
  (text) => expect(int64.safeParse(records(text)[0]).success).toBe(false),
);

test("a record past a limit costs only itself", () => {
  const deep = "[".repeat(100_000) + "]".repeat(100_000);
  const wide = `[${"{},".repeat(1_000_000)}{}]`;
  expect(records(`[1,${deep},${wide},2]`)).toEqual([
    1,
    expect.stringMatching(/nested/),
    expect.stringMatching(/objects/),
    2,
  ]);
});

test("a body of too many records is refused before any is parsed", () => {
  expect(() => parseLines(Buffer.from("1\n".repeat(500_001))).next()).toThrow(/500,000 records/);
});

test("times are read with their offset, and never without one", () => {
  const moment = Date.UTC(2026, 2, 1, 10);
  const spellings = [
    "2026-03-01T10:00:00Z",
    "2026-03-01 12:00:00+02:00",
    "2026-03-01T04:30:00.000-0530",
    "2026-03-01t10:00:00.000123456z",
    moment,
    `${moment}`,
  ];
  expect(spellings.map((time) => instant.parse(time))).toEqual(spellings.map(() => moment));
  for (const time of [
    "2026-03-01T10:00:00",
    "2026-02-30T10:00:00Z",
    "yesterday",
    moment / 1000,
    Date.now() + 3_600_000,
  ]) {
    expect(instant.safeParse(time).success, String(time)).toBe(false);
  }
});
