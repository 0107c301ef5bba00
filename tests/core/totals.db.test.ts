import { expect, test } from "vitest";
import { readTotals } from "@/lib/totals/read";
import { runWork } from "@/lib/work";
import { newCluster, testServer } from "../support/server";

await testServer();

const MINUTE = 60_000;
const add = (...increments) => runWork(async (work) => work.totals.push(...increments));
const sum = (points) => points.reduce((total, point) => total + point, 0);

test("every range gives the same sum, and null where nothing was reported", async () => {
  const [cluster, now] = [newCluster(), Date.now()];
  const at = (minutesAgo, value) => ({ metric: "m", cluster, series: "a", time: now - minutesAgo * MINUTE, value });
  await add(at(3, 5), at(3, 2), at(40, 1));
  await add(at(3, -1));
  for (const hours of [1, 6, 24, 24 * 7, 24 * 30, 24 * 365]) {
    const { series } = await readTotals({ metric: "m", cluster, from: now - hours * 60 * MINUTE, to: now });
    expect(series.map(({ name, points }) => [name, sum(points), points[0]])).toEqual([["a", 7, null]]);
    expect(series[0].points.length).toBeLessThan(130);
  }
});

test("demo clusters are summed only when asked for", async () => {
  const time = Date.now();
  await add(
    ...["east", "west", "demo:east"].map((cluster, at) => ({
      metric: "d",
      cluster,
      series: "a",
      time,
      value: 10 ** at,
    })),
  );
  const total = async (cluster) =>
    sum((await readTotals({ metric: "d", cluster, from: time, to: time })).series[0].points);
  expect([await total(undefined), await total("west"), await total("demo:*")]).toEqual([11, 10, 100]);
});
