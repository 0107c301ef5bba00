import { expect, expectAccessible, test } from "./support";
import { damagedShuffle } from "./support/on-call";

test.describe("signed out", () => {
  test.use({ signedIn: false });

  test("a wrong token is explained, and the right one leads on to the link's anchor", async ({ page, api }) => {
    await page.goto("/runbook/shuffle#OUTPUT_LOST");
    await page.getByLabel("Token").fill("not a token");
    await page.keyboard.press("Enter");
    await expect(page.getByText("That token is not valid")).toBeVisible();
    await expectAccessible(page);
    await page.getByLabel("Token").fill(` ${api.token} `);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("heading", { name: "OUTPUT_LOST" })).toBeInViewport();
  });

  test("a failed single sign-on says why", async ({ page }) => {
    await page.goto("/sign-in?problem=no_role");
    await expect(page.getByText("Your account has no role here")).toBeVisible();
  });
});

test("a session that ends leads to sign-in, and signing out ends it", async ({ page, api, context }) => {
  await page.goto("/incidents?state=any");
  await expect(page.getByLabel("State")).toHaveValue("any");
  await context.clearCookies();
  await expect(page).toHaveURL(/\/sign-in\?next=/);
  await page.getByLabel("Token").fill(api.token);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/incidents?state=any");

  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page).toHaveURL(/\/sign-in/);
  expect((await page.request.get("/api/v1/me")).status()).toBe(401);
});

test("pages allow only scripts that carry a fresh nonce", async ({ page }) => {
  const policyOf = async () => (await page.request.get("/incidents")).headers()["content-security-policy"];
  const policy = await policyOf();
  expect(policy).toMatch(/script-src 'nonce-[^']+' 'strict-dynamic'/);
  expect(await policyOf()).not.toBe(policy);
});

test("the cluster and the time range live in the URL and follow links", async ({ page, cluster, ingest }) => {
  await ingest(damagedShuffle("orders"));
  await page.goto("/");
  await page.getByLabel("Cluster").selectOption(cluster);
  await page.getByLabel("Time range").selectOption("Last 6 hours");
  await page.getByRole("navigation").getByRole("link", { name: "Routing" }).click();
  await expect(page).toHaveURL(`/routing?cluster=${cluster}&from=now-6h&to=now`);

  await page.getByLabel("Time range").selectOption("Custom range…");
  await page.getByLabel("From", { exact: true }).fill("2025-03-01T10:00:00+01:00");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Time range")).toContainText("Mar 1, 2025, 09:00:00 UTC to now");
  await page.goBack();
  await expect(page.getByLabel("Time range")).toHaveValue("now-6h");
});

test("the chosen theme outlasts a reload", async ({ page }) => {
  await page.goto("/settings");
  const light = await page.locator("body").evaluate((body) => getComputedStyle(body).backgroundColor);
  await page.getByRole("button", { name: "Sign out admin" }).waitFor();
  await page.getByRole("button", { name: "Switch theme" }).click();
  await page.reload();
  await expect(page.locator("body")).not.toHaveCSS("background-color", light);
});

test("loading, failed and stale look different, and stale data stays", async ({ page, cluster, ingest }) => {
  await ingest(damagedShuffle("orders"));
  const list = /\/api\/v1\/incidents\?/;
  await page.route(list, (route) => route.abort());
  await page.goto(`/incidents?cluster=${cluster}`);
  await expect(page.getByRole("status", { name: "Loading" })).toBeVisible();
  await expect(page.getByText("Could not load this")).toBeVisible();

  await page.unroute(list);
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("link", { name: /orders/ })).toBeVisible();

  await page.route(list, (route) => route.abort());
  await expect(page.getByText(/Stale since .* UTC/)).toBeVisible();
  await expect(page.getByRole("link", { name: /orders/ })).toBeVisible();
});

test("the API reference describes calls and records, and asks no other host", async ({ page, api }) => {
  const origins = new Set();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto("/reference");
  await page.getByText("POST /incidents/{id}/mute").click();
  await expect(page.getByRole("row", { name: "reason string Required" })).toBeVisible();
  await page.getByRole("tab", { name: "Records" }).click();
  await page.getByText("shuffle.mapper", { exact: true }).click();
  await expect(page.getByRole("row", { name: /crc32PerPartition/ })).toBeVisible();
  expect([...origins]).toEqual([api.url]);
});
