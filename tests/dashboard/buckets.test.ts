import { expect, it } from "vitest";
import { silentRuns, timeTicks, toBuckets } from "@/components/charts/buckets";

it("calls a bucket silent only when no series has a value, and zero is a value", () => {
  const series = [
    { name: "a", points: [null, null, 0, null, null] },
    { name: "b", points: [null, null, null, 2, null] },
  ];
  expect(silentRuns(toBuckets({ from: 100, to: 150, stepMs: 10, series }))).toEqual([
    { first: 100, last: 110 },
    { first: 140, last: 140 },
  ]);
});

it("labels round local times, and midnight with its date", () => {
  const stepMs = 1_800_000;
  const from = new Date(2026, 0, 14, 17, 30).getTime();
  const buckets = toBuckets({
    from,
    to: from + 48 * stepMs,
    stepMs,
    series: [{ name: "a", points: Array(48).fill(1) }],
  });
  expect([...timeTicks(buckets, stepMs).values()]).toEqual(["20:00", "Jan 15", "04:00", "08:00", "12:00", "16:00"]);
});
