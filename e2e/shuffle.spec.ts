import { readFileSync } from "node:fs";
import { recordsOf, scenario } from "../tests/shuffle/scenarios";
import { runCli } from "../tests/support/product";
import { inBatches, shuffleRecords } from "../tests/support/workload";
import { expect, expectAccessible, test } from "./support";

const SUSPECT = "range [0, 2) was damaged and accepted; output suspect";
const skewJoin = () => recordsOf(scenario("captured-003"), { appId: "skew-join", shuffleId: 0 });

test("the overview leads to the range that was damaged and accepted", async ({ page, cluster, ingest }) => {
  await ingest(skewJoin());
  await page.goto(`/?cluster=${cluster}`);
  await page.getByRole("table", { name: "Needs attention" }).getByRole("link", { name: "Evidence" }).click();
  const failures = page.getByRole("region", { name: "Failures" });
  await expect(failures).toContainText(SUSPECT);
  await expect(page.getByText("succeeded on damaged data: do not trust its output")).toBeVisible();
  await expectAccessible(page);

  await failures.getByRole("link", { name: "Shuffle 0, partition 0" }).first().click();
  await expect(page.getByRole("table", { name: "Reads of this partition" }).locator("tbody tr")).toContainText([
    /\[0, 2\).*Pending.*Damaged/,
    /\[2, 4\).*Pending/,
    /\[4, 6\).*Mismatch.*Wrongly blamed/,
  ]);
  await expect(page.getByText("In a damaged range")).toHaveCount(2);
  await expectAccessible(page);

  await failures.getByRole("link", { name: "What to do" }).click();
  await expect(page.locator("#CONTENT_CHANGED")).toBeInViewport();
});

test("evidence downloads to the same verdict, and copies as Markdown", async ({ page, context, cluster, ingest }) => {
  await ingest(skewJoin());
  await page.goto(`/shuffles/${cluster}/skew-join`);
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download evidence" }).click();
  const file = await (await download).path();
  expect(readFileSync(file, "utf8").trim().split("\n")).toHaveLength(skewJoin().length);
  const { code: status, stdout } = await runCli(["check", "shuffle", file]);
  expect([status, stdout]).toEqual([1, expect.stringContaining(SUSPECT)]);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy as Markdown" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(`- Shuffle 0. Partition 0: ${SUSPECT}`);
});

test("the map of 100,000 partitions zooms in to the lost mapper", async ({ page, cluster, ingest }) => {
  const shape = { mappers: 25, partitions: 100_000, lostMapper: 23, packed: true };
  const records = [...shuffleRecords({ cluster, appId: "wide", ...shape })];
  for (const group of [...inBatches(records.slice(0, 26), 5), records.slice(26, 3026)]) await ingest(group);
  await page.goto(`/shuffles/${cluster}/wide/0`);
  const map = page.getByRole("group", { name: "Partition map" });
  await expect(map.getByRole("button")).toHaveCount(100);
  await expect(page.getByText("Unread 97,000")).toBeVisible();
  await map.getByRole("button", { name: "Partitions 0 to 999: Damaged" }).click();
  await map.getByRole("button", { name: "Partitions 0 to 9: Damaged" }).click();
  await map.getByRole("button", { name: "Partition 0: Damaged" }).click();
  await page.getByRole("button", { name: "Go to mapper 23" }).click();
  await expect(page.getByRole("row", { name: /Mapper 23/ })).toContainText("Named in a finding");
});

test("a host leads to the other failures that share it, however long the names", async ({ page, cluster, ingest }) => {
  const [longId, longHost] = [`${"a".repeat(490)}/ %?#<b>`, "h".repeat(500)];
  for (const [appId, host] of [
    [longId, longHost],
    ["same-host", longHost],
    ["other-host", "elsewhere"],
  ]) {
    const records = [...shuffleRecords({ cluster, appId, mappers: 3, partitions: 2, lostMapper: 1 })];
    await ingest(records.map((record) => ({ ...record, host })));
  }
  for (const list of ["", "/applications"]) {
    await page.goto(`/shuffles${list}?cluster=${cluster}`);
    await expectAccessible(page);
  }
  await page.getByRole("link", { name: longId }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(longId);
  await expectAccessible(page);
  await page.getByRole("link", { name: longHost }).click();
  const failures = page.getByRole("table", { name: "Failures" });
  await expect(failures.locator("tbody tr")).toHaveCount(2);
  await expect(failures).toContainText("same-host");
  await expectAccessible(page);
});
