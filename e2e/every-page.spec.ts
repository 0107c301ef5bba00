import { readdirSync } from "node:fs";
import { join } from "node:path";
import { committed, v1 } from "../tests/migration/checkpoints";
import { runCli, startProduct } from "../tests/support/product";
import { expect, expectAccessible, signIn, test, waitUntilLoaded } from "./support";
import { damagedShuffle } from "./support/on-call";

/** From the files, so that a new page is covered without being listed. */
const ROUTES = readdirSync(join(import.meta.dirname, "../app/(dashboard)"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith("page.tsx"))
  .map((file) => `/${file.split(/[\\/]/).slice(0, -1).join("/")}`);
const PARAMETER = /\[\w+\]/g;
const FIXED_ROUTES = ROUTES.filter((route) => !route.includes("["));

const fits = (route, url) => new RegExp(`^${route.replace(PARAMETER, "[^/]+")}$`).test(new URL(url).pathname);

test.describe.configure({ timeout: 20 * 60_000 });

test("every page sends a stranger to sign in", async ({ request }) => {
  for (const path of ROUTES.map((route) => route.replace(PARAMETER, "x"))) {
    const reply = await request.get(path, { maxRedirects: 0 });
    expect(reply.headers().location, path).toContain(`/sign-in?next=${encodeURIComponent(path)}`);
  }
});

test.describe("on a server of its own", () => {
  let product;
  test.beforeEach(async () => void (product = await startProduct()));
  test.afterEach(() => product.stop());

  test("the printed link signs in, and every page is accessible with no data", async ({ page }) => {
    await page.goto(product.signInLink);
    await expect(page.getByRole("heading", { name: "Welcome to shufflewatch" })).toBeVisible();
    for (const route of [...FIXED_ROUTES, "/no-such-page"]) {
      await page.goto(product.url + route);
      await expectAccessible(page);
      await expect(page.getByText("Could not load this"), route).toHaveCount(0);
    }
  });

  test("with the demo, links reach every page, each is accessible, and the demo can be removed", async ({ page }) => {
    const env = { SHUFFLEWATCH_URL: product.url, SHUFFLEWATCH_TOKEN: product.token };
    expect(await runCli(["demo"], env)).toMatchObject({ code: 0 });
    await signIn(page, product);

    const unseen = new Set(ROUTES.toSorted((a, b) => Number(a.includes("[")) - Number(b.includes("["))));
    // A Set's loop also takes what is added while it runs.
    const links = new Set(FIXED_ROUTES.map((route) => product.url + route));
    for (const link of links) {
      const route = FIXED_ROUTES.find((fixed) => fits(fixed, link)) ?? [...unseen].find((other) => fits(other, link));
      if (!unseen.delete(route)) continue;
      await page.goto(link);
      await waitUntilLoaded(page);
      for (const tab of [null, ...(await page.getByRole("tab", { selected: false }).allInnerTexts())]) {
        if (tab) await page.getByRole("tab", { name: tab }).click();
        await expectAccessible(page);
        await expect(page.getByText(/^(Could not load this|Not found)$/), link).toHaveCount(0);
        for (const href of await page.locator("a").evaluateAll((all) => all.map((a) => a.href))) links.add(href);
      }
    }
    expect([...unseen]).toEqual([]);

    await page.goto(product.url);
    await page.getByRole("button", { name: "Remove demo data" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
    await expect(page.getByRole("heading", { name: "Welcome to shufflewatch" })).toBeVisible({ timeout: 60_000 });
  });
});

test("the longest names stay text and inside the page", async ({ page, api, cluster: short, ingest }) => {
  const long = (start) => `${start}<i>/?#%`.padEnd(500, "W");
  const cluster = long(short);
  const files = { ...committed(0, [v1([`{"${"t".repeat(240)}":{"0":1}}`])]), "offsets/1": "" };
  const records = [
    ...damagedShuffle(long("app")),
    { type: "migration.checkpoint", location: long("s3a://lake/"), queryName: long("query"), files },
    { type: "agent.heartbeat", kind: "logs", name: long("host"), intervalSeconds: 3600, problems: [long("problem")] },
  ];
  await ingest(records.map((record) => ({ ...record, cluster })));
  const channel = { kind: "webhook", name: long("hook"), url: api.url, clusters: [long("unused")] };
  const { id: channelId } = await api.post("/channels", channel);
  await api.post("/tokens", { name: long("token"), scope: "ingest", cluster: long("unused") });
  const [incident] = await api.list("/incidents", { cluster, area: "migration" });

  const lists = ["/", "/incidents", "/sources", "/migrations"].map(
    (path) => `${path}?${new URLSearchParams({ cluster })}`,
  );
  for (const path of [...lists, `/incidents/${incident.id}`, incident.href, "/settings", "/settings?tab=tokens"]) {
    await page.goto(path);
    await expect(page.getByRole("main"), path).toContainText("<i>/?#%WWW");
    await waitUntilLoaded(page);
    const clipped = await page
      .locator(".data-table")
      .evaluateAll((all) => all.filter((table) => table.scrollWidth > table.clientWidth).length);
    expect(clipped, `tables that scroll sideways on ${path}`).toBe(0);
    await expectAccessible(page);
  }
  await api.delete(`/channels/${channelId}`);
});
