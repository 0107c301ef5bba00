import { expect, expectAccessible, test } from "./support";
import { damagedShuffle, startReceiver } from "./support/on-call";

test("a channel is added, tested, seen failing, turned off and removed", async ({ page, cluster, ingest }) => {
  const receiver = await startReceiver();
  const dialog = page.getByRole("dialog");
  const row = page.getByRole("row").filter({ hasText: `Hook ${cluster}` });
  await page.goto("/settings");
  await page.getByRole("button", { name: "Add channel" }).click();
  await dialog.getByLabel("Kind").selectOption("Webhook");
  await dialog.getByLabel("Name").fill(`Hook ${cluster}`);
  await dialog.getByLabel("URL").fill(`${receiver.url}/private-part`);
  await dialog.getByLabel("Only these clusters").fill(cluster);
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog).toContainText("whsec_");
  await dialog.getByRole("button", { name: "Done" }).click();
  await expect(row).toContainText("Nothing sent yet");
  await expect(page.getByText(/whsec_|private-part/)).toHaveCount(0);

  await row.getByRole("button", { name: "Test" }).click();
  await expect(dialog).toContainText(/Delivered.*200.*thanks/);
  await page.keyboard.press("Escape");
  await expect(row).toContainText("Delivering");

  Object.assign(receiver.answer, { status: 503, body: "down for repairs" });
  await row.getByRole("button", { name: "Test" }).click();
  await expect(dialog).toContainText(/Not delivered.*503.*down for repairs/);
  await page.keyboard.press("Escape");
  await ingest(damagedShuffle("orders"));
  await expect(row).toContainText(/Failing.*1 waiting/);
  await expectAccessible(page);

  await row.getByRole("button", { name: "Edit" }).click();
  await dialog.getByLabel("Turn this channel off").check();
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(row).toContainText("Turned off");

  await row.getByRole("button", { name: "Remove" }).click();
  await dialog.getByRole("button", { name: "Remove" }).click();
  await expect(row).toHaveCount(0);
});

test("a token is shown once, works for its cluster, and stops when revoked", async ({ page, api, cluster }) => {
  const dialog = page.getByRole("dialog");
  const row = page.getByRole("row").filter({ hasText: cluster });
  await page.goto("/settings?tab=tokens");
  await page.getByRole("button", { name: "Create token" }).click();
  await dialog.getByLabel("Name").fill("spark agent");
  await dialog.getByLabel("Only this cluster").fill(cluster);
  await dialog.getByRole("button", { name: "Create" }).click();
  const agent = api.as(await dialog.locator("pre").innerText());
  await dialog.getByRole("button", { name: "Done" }).click();
  await expect(row).toContainText("never");

  await agent.ingest({ type: "shuffle.expired", cluster, appId: "orders", shuffleId: 0 });
  await page.reload();
  await expect(row).toContainText("just now");
  await expect(page.getByText(agent.token)).toHaveCount(0);

  await row.getByRole("button", { name: "Revoke" }).click();
  await dialog.getByRole("button", { name: "Revoke" }).click();
  await expect(row).toHaveCount(0);
  expect((await agent.request("POST", "/ingest", [])).status).toBe(401);
});

test("storage lists what each table takes, reached by arrow keys", async ({ page }) => {
  await page.goto("/settings");
  await page.getByRole("tab", { name: "Channels" }).press("ArrowLeft");
  await expect(page).toHaveURL(/tab=storage/);
  await expect(page.getByRole("row", { name: /^incidents .*iB$/ })).toBeVisible();
});
