import fc from "fast-check";
import { expect, test } from "vitest";
import { couldShow } from "@/lib/routing/rules/readings";
import { NO_STREAK, advanceStreak } from "@/lib/routing/rules/streak";

const THREE = { openAfter: 3, resolveAfter: 3 };

/** B is bad, g is good, w is good but too wide to show the fault, and ? says nothing. */
function readings(pattern, firstTime = 1) {
  return [...pattern].map((letter, index) => ({
    id: String(firstTime + index),
    time: firstTime + index,
    isBad: letter === "?" ? null : letter === "B",
    source: "query",
    observed: letter === "B" ? 684 : 108,
    expected: 108,
    depth: { B: 630, w: 900 }[letter] ?? 54,
    isExact: true,
    isRemote: true,
  }));
}

function run(...batches) {
  let streak = NO_STREAK;
  const states = [];
  for (const batch of batches) {
    const result = advanceStreak(streak, batch, THREE, couldShow("inflated"));
    streak = result.streak;
    states.push(...result.events.map(({ state }) => state));
  }
  return { streak, states };
}

test.each([
  ["BgBB", []],
  ["BB?B", ["firing"]],
  ["BBBgg", ["firing"]],
  ["BBBggg", ["firing", "cleared"]],
  ["BwBwB", ["firing"]],
  ["BBBwwwwww", ["firing"]],
  ["ggggg", []],
])("%s gives %j", (pattern, states) => {
  expect(run(readings(pattern)).states).toEqual(states);
});

test("late bad readings do not overrule newer good ones", () => {
  expect(run(readings("ggg", 10), readings("BBB", 1)).states).toEqual([]);
});

test("late bad readings count when the newer good ones were blind to them", () => {
  const late = readings("BBB", 1).map((reading) => [reading]);
  expect(run(readings("wwww", 10), ...late).states).toEqual(["firing"]);
});

test("blind readings that come late break no run", () => {
  const [first, blind, ...rest] = readings("BwBB");
  expect(run([first], [rest[0]], [blind], [rest[1]]).states).toEqual(["firing"]);
});

test("readings that are judged again replace their earlier selves", () => {
  expect(run(readings("BBB"), readings("ggg")).states).toEqual(["firing", "cleared"]);
});

test("a batch with nothing new says nothing", () => {
  expect(run(readings("BBB"), readings("?g", 4)).states).toEqual(["firing"]);
});

test("the outcome does not depend on how readings are batched", () => {
  const patterns = fc.string({ unit: fc.constantFrom("B", "B", "g", "g", "w", "?"), maxLength: 40 });
  fc.assert(
    fc.property(patterns, (pattern) => {
      const whole = run(readings(pattern)).streak;
      const singly = run(...readings(pattern).map((reading) => [reading])).streak;
      expect([singly.isFiring, singly.episodes]).toEqual([whole.isFiring, whole.episodes]);
    }),
    { seed: 4, numRuns: 500 },
  );
});
