import { federation } from "../tests/routing/federation";
import { shuffleRecords } from "../tests/support/workload";
import { expect, test } from "./support";
import { damagedShuffle } from "./support/on-call";

test("an incident appears by itself, one click from its evidence", async ({ page, cluster, ingest }) => {
  await ingest(damagedShuffle("orders"));
  await page.goto(`/?cluster=${cluster}`);
  const rows = page.getByRole("table", { name: "Needs attention" }).locator("tbody tr");
  await expect(page.getByRole("link", { name: /^Shuffles 1 critical/ })).toBeVisible();
  await expect(page.getByRole("link", { name: /^Routing Not watched/ })).toBeVisible();
  await rows.getByRole("button", { name: "Acknowledge" }).click();
  await expect(rows).toContainText("by admin");
  const firstRow = await rows.elementHandle();

  await ingest(damagedShuffle("billing"));
  await expect(rows).toContainText([/billing.*Open/, /orders.*Acknowledged/]);
  expect(await firstRow!.evaluate((row) => row.isConnected), "a refresh keeps what is on screen").toBe(true);

  await rows.first().getByRole("link", { name: "Evidence" }).click();
  await expect(page).toHaveURL(new RegExp(`/shuffles/${cluster}/billing`));
});

test("silence is not shown as health", async ({ page, cluster, ingest }) => {
  const [mapper] = damagedShuffle("orders");
  await ingest([mapper]);
  await page.goto(`/?cluster=${cluster}`);
  await expect(page.getByText("No open incidents", { exact: true })).toBeVisible();
  await expect(page.getByRole("link", { name: /^Shuffles Cannot tell Nothing verified/ })).toBeVisible();

  await ingest([...shuffleRecords({ cluster, appId: "sound", mappers: 2, partitions: 2 })]);
  await page.reload();
  await expect(page.getByRole("link", { name: /^Shuffles No incidents/ })).toBeVisible();

  await page.clock.setFixedTime(Date.now() + 3.5 * 3_600_000);
  await page.reload();
  await expect(page.getByText("No open incidents, but nothing is reporting")).toBeVisible();
  await expect(page.getByRole("link", { name: /^Shuffles Cannot tell/ })).toBeVisible();
  await expect(page.getByRole("table", { name: "Last received" })).toContainText(/Silent for 3\sh/);
});

test("a table that no broker has reported on is not shown as health", async ({ page, ingest }) => {
  const f = federation();
  await ingest([f.snapshot(0)]);
  await page.goto(`/?cluster=${f.local}`);
  await expect(page.getByRole("link", { name: /^Routing Cannot tell 1 table not checked/ })).toBeVisible();
});

test("a muted fault is not shown as health", async ({ page, api, cluster, ingest }) => {
  await ingest(damagedShuffle("orders"));
  const [{ id }] = await api.list("/incidents", { cluster });
  await api.post(`/incidents/${id}/mute`, { reason: "Replacing a disk", until: Date.now() + 3_600_000 });
  await page.goto(`/?cluster=${cluster}`);
  await expect(page.getByRole("link", { name: /^Shuffles 1 muted/ })).toBeVisible();
  await page.getByRole("link", { name: "1 muted incident" }).click();
  await expect(page.getByRole("table", { name: "Incidents" })).toContainText("orders");
});

test("a bar leads to the rows behind it", async ({ page, cluster, ingest }) => {
  const earlier = damagedShuffle("earlier").map((record) => ({ ...record, time: Date.now() - 6 * 3_600_000 }));
  await ingest([...earlier, ...damagedShuffle("later")]);
  await page.goto(`/?cluster=${cluster}`);
  await page.getByRole("figure").first().locator(".recharts-bar-rectangle path").first().click();
  await expect(page).toHaveURL(/\/shuffles.*from=\d+/);
  await expect(page.getByRole("table")).toContainText("earlier");
  await expect(page.getByRole("table")).not.toContainText("later");
});
