import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_INTERVAL, MAX_TIME, SegmentIndex } from "@/lib/routing/rules/pruning";
import { filters } from "./filters";
import { namesOf, planWhere } from "./support";

const time = fc.oneof(
  { weight: 8, arbitrary: fc.bigInt(0n, 60n) },
  fc.bigInt(2n ** 53n - 2n, 2n ** 53n + 2n),
  fc.bigInt(0n, MAX_TIME),
);
const interval = fc.oneof(
  { weight: 9, arbitrary: fc.tuple(time, time).map(([a, b]) => (a < b ? { min: a, max: b } : { min: b, max: a })) },
  fc.constant(DEFAULT_INTERVAL),
);
const name = fc.nat(300).map(String);
const segments = (maxLength) =>
  fc.uniqueArray(fc.record({ name, interval }), { selector: (segment) => segment.name, maxLength, size: "max" });

const scan = (all, windows) =>
  all.filter(({ interval }) => !windows || windows.some(({ min, max }) => min <= interval.max && interval.min <= max));

function expectSameAsScan(index, all, windows) {
  const wanted = namesOf(scan(all, windows));
  expect(namesOf(index.list(windows))).toEqual(wanted);
  expect(index.count(windows)).toBe(wanted.length);
  const few = namesOf(index.list(windows, 3));
  expect(new Set(few).size).toBe(Math.min(3, wanted.length));
  expect(wanted).toEqual(expect.arrayContaining(few));
}

test("the index selects what a plain scan selects, for any table and filter", () => {
  const times = fc.oneof(time, fc.constant(-3n)).map((value) => ({ sql: String(value), value }));
  const property = fc.property(segments(80), filters(times), (all, { sql }) => {
    expectSameAsScan(SegmentIndex.of(all), all, planWhere(sql).windows);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test("every version stays right after later ones are derived from it", () => {
  const changes = fc.array(fc.tuple(segments(4), fc.array(name, { maxLength: 6 })), { maxLength: 25, size: "max" });
  const property = fc.property(
    segments(200),
    changes,
    fc.array(interval, { maxLength: 4 }),
    (first, steps, windows) => {
      const versions = [{ index: SegmentIndex.of(first), all: first }];
      for (const [upserts, removed] of steps) {
        const { index, all } = versions.at(-1);
        const gone = new Set([...removed, ...namesOf(upserts)]);
        versions.push({
          index: index.with(upserts, removed),
          all: [...all.filter((s) => !gone.has(s.name)), ...upserts],
        });
      }
      for (const { index, all } of versions) {
        expectSameAsScan(index, all, windows);
        expect(index.size).toBe(all.length);
        for (const probe of ["0", "1", "2", "299"]) expect(index.get(probe)).toBe(all.find((s) => s.name === probe));
      }
    },
  );
  fc.assert(property, { seed: 2, numRuns: 80 });
});

test("a large table in no order", () => {
  const starts = fc.sample(fc.bigInt(1_700_000_000_000n, 1_800_000_000_000n), { seed: 3, numRuns: 12_000 });
  const all = starts.map((min, i) => ({ name: String(i), interval: { min, max: min + BigInt(i) * 10_000n } }));
  expectSameAsScan(SegmentIndex.of(all), all, [
    { min: 1_790_000_000_000n, max: 1_790_000_000_000n },
    { min: 1_720_000_000_000n, max: 1_730_000_000_000n },
  ]);
});
