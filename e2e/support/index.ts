import { randomUUID } from "node:crypto";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page, test as base } from "@playwright/test";
import { type Client, createClient } from "../../tests/support/client";
import { startProduct } from "../../tests/support/product";

export { expect };

export const PHONE = { width: 390, height: 844 };

interface TestFixtures {
  /** Set it to false with `test.use` to start signed out. */
  signedIn: boolean;
  /** A cluster that no other test uses. */
  cluster: string;
  /** Sends records, by default to this test's cluster, and expects none to be rejected. */
  ingest: (records: Iterable<object>) => Promise<void>;
}

export async function signIn(page: Page, { url, token }: { url: string; token: string }) {
  const reply = await page.request.post(`${url}/api/v1/session`, { data: { token }, headers: { origin: url } });
  await expect(reply).toBeOK();
}

/** Tests share the built product, or the running server that E2E_URL and E2E_TOKEN name. `api` is its admin. */
export const test = base.extend<TestFixtures, { api: Client }>({
  api: [
    async ({}, use) => {
      const { E2E_URL, E2E_TOKEN = "" } = process.env;
      if (E2E_URL) return use(createClient(E2E_URL, E2E_TOKEN));
      const product = await startProduct();
      await use(createClient(product.url, product.token));
      await product.stop();
    },
    { scope: "worker" },
  ],
  baseURL: ({ api }, use) => use(api.url),
  signedIn: [true, { option: true }],
  cluster: ({}, use) => use(`test-${randomUUID().slice(0, 8)}`),
  ingest: ({ api, cluster }, use) =>
    use((records) => api.ingest([...records].map((record) => ({ cluster, ...record })))),

  // Any test fails if its page throws or breaks the content security policy.
  async page({ page, api, signedIn }, use) {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    if (signedIn) await signIn(page, api);
    await use(page);
    expect(faults).toEqual([]);
  },
});

export async function waitUntilLoaded(page: Page) {
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
}

/** Checks the page as it now stands with axe: wide and light, then dark on a phone, where it must not scroll sideways. */
export async function expectAccessible(page: Page) {
  await waitUntilLoaded(page);
  const viewport = page.viewportSize()!;
  for (const [colorScheme, size] of [
    ["light", viewport],
    ["dark", PHONE],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(size.width);
    const { violations } = await new AxeBuilder({ page }).analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const found = serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect(found, `${page.url()}, ${colorScheme}`).toEqual([]);
  }
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize(viewport);
}
