import { expect, expectAccessible, PHONE, signIn, test, waitUntilLoaded } from "./support";
import { damagedShuffle, startReceiver } from "./support/on-call";

test.describe("on a phone, signed out", () => {
  test.use({ signedIn: false, viewport: PHONE, hasTouch: true });

  test("a notification's link leads through sign-in to acknowledged", async ({ page, api, cluster, ingest }) => {
    const receiver = await startReceiver();
    const channel = await api.post("/channels", {
      kind: "webhook",
      name: "Pager",
      url: receiver.url,
      clusters: [cluster],
    });
    const { token } = await api.post("/tokens", { name: "night-shift", scope: "respond" });
    await ingest(damagedShuffle("orders"));
    await expect.poll(() => receiver.messages[0]?.type).toBe("incident.opened");

    await page.goto(receiver.messages[0].data.url);
    await page.getByLabel("Token").fill(token);
    await page.getByRole("button", { name: "Sign in" }).tap();
    await expect(page.getByRole("heading", { level: 1 })).toContainText("orders");
    await expect(page.getByRole("button", { name: "Acknowledge" })).toBeInViewport();
    await page.getByRole("button", { name: "Acknowledge" }).tap();

    await expect(page.getByText(/Acknowledged by night-shift on .* UTC/)).toBeVisible();
    await expect(page.getByRole("list", { name: "Timeline" })).toContainText("Pager");
    await expect.poll(() => receiver.messages.at(-1).type).toBe("incident.acknowledged");
    await expectAccessible(page);
    await api.delete(`/channels/${channel.id}`);
  });
});

test("an incident is noted, muted and resolved, and stays findable", async ({ page, cluster, ingest }) => {
  await ingest(damagedShuffle("orders"));
  await page.goto(`/incidents?cluster=${cluster}`);
  await page.getByRole("link", { name: /orders/ }).click();
  const dialog = page.getByRole("dialog");

  await page.getByRole("button", { name: "Add note" }).click();
  await dialog.getByLabel("Note").fill("<b>disk</b> on worker 7");
  await dialog.getByRole("button", { name: "Add note" }).click();
  await expect(page.getByRole("list", { name: "Timeline" })).toContainText("<b>disk</b> on worker 7");

  await page.getByRole("button", { name: "Mute" }).click();
  await dialog.getByLabel("Reason").fill(" ");
  await dialog.getByRole("button", { name: "Mute" }).click();
  await expect(dialog.getByRole("alert")).toContainText("must not be empty");
  await expectAccessible(page);
  await dialog.getByLabel("Reason").fill("Replacing the disk");
  await dialog.getByRole("button", { name: "Mute" }).click();
  await expect(page.getByText(/Muted by admin on .*, until .*: Replacing the disk/)).toBeVisible();

  await page.getByRole("button", { name: "Resolve" }).click();
  await dialog.getByRole("button", { name: "Resolve" }).click();
  await expect(page.getByText(/Resolved by admin/)).toBeVisible();

  await page.getByRole("main").getByRole("link", { name: "Incidents" }).click();
  await expect(page.getByText("No unresolved incidents")).toBeVisible();
  await page.getByLabel("State").selectOption({ label: "Resolved (1)" });
  await expect(page.getByRole("link", { name: /orders/ })).toBeVisible();
});

test("a bulk action reaches only the rows on screen", async ({ page, api, cluster, ingest }) => {
  await ingest(["orders-a", "orders-b", "billing"].flatMap(damagedShuffle));
  await page.goto(`/incidents?cluster=${cluster}`);
  await page.getByLabel("Select all shown").check();
  await page.getByLabel("Search incidents").fill("orders");
  await expect(page).toHaveURL(/q=orders/);
  await expect(page.getByText("2 of 2 incidents")).toBeVisible();
  await page.getByRole("group", { name: "Selection" }).getByRole("button", { name: "Acknowledge" }).click();

  await expect(page.getByRole("row").filter({ hasText: "by admin" })).toHaveCount(2);
  const open = await api.list("/incidents", { cluster, state: "open" });
  expect(open.map(({ title }) => title)).toEqual([expect.stringContaining("billing")]);
});

test("a long list is paged, and walked by keyboard", async ({ page, cluster, ingest }) => {
  await ingest(Array.from({ length: 52 }, (_, index) => damagedShuffle(`app-${index}`)).flat());
  await page.goto(`/incidents?cluster=${cluster}`);
  const links = page.getByRole("link", { name: /app-\d+/ });
  await expect(links).toHaveCount(50);
  await page.getByRole("button", { name: "Next" }).click();
  await expect(links).toHaveCount(2);

  const second = await links.last().getAttribute("href");
  await links.first().focus();
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(second!);
});

test("a viewer is offered no actions", async ({ page, api, cluster, ingest }) => {
  await ingest(damagedShuffle("orders"));
  const { token } = await api.post("/tokens", { name: "onlooker", scope: "read" });
  await signIn(page, api.as(token));
  await page.goto(`/incidents?cluster=${cluster}`);
  await expect(page.getByRole("button", { name: "Sign out onlooker" })).toBeVisible();
  await expect(page.getByRole("link", { name: "Evidence" })).toBeVisible();
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);

  for (const path of ["/migrations", "/sources", "/settings"]) {
    await page.goto(`${path}?cluster=${cluster}`);
    await expect(page.getByRole("button", { name: "Sign out onlooker" })).toBeVisible();
    await waitUntilLoaded(page);
    await expect(page.getByRole("button", { name: /Declare|Import|Upload|Add/ }), path).toHaveCount(0);
  }
});
