import { expect, test } from "vitest";
import { reportsOf } from "../support/history";
import { testServer } from "../support/server";

const api = await testServer();

async function gaugeLines() {
  const { text } = await api.request("GET", "/metrics");
  return text.split("\n").filter((line) => /^shufflewatch_(?!records_total|api_request)/.test(line));
}

test("real reports move the gauges, and demo reports move none", async () => {
  const time = Date.now() - 60_000;
  const empty = await gaugeLines();
  await api.ingest(reportsOf("demo:east", time, true));
  expect(await gaugeLines()).toEqual(empty);

  await api.ingest(reportsOf("east", time, true));
  expect(await gaugeLines()).toContain('shufflewatch_recent_shuffles{cluster="east",status="mismatch"} 1');
});
