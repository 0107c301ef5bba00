import { startProvider } from "../tests/auth/provider";
import { createClient } from "../tests/support/client";
import { startProduct } from "../tests/support/product";
import { expect, PHONE, test } from "./support";
import { damagedShuffle } from "./support/on-call";

test.use({ signedIn: false, viewport: PHONE });

test("an incident's link leads through the team's provider to acknowledged", async ({ page }) => {
  const provider = await startProvider();
  const product = await startProduct(provider.env);
  try {
    provider.admit(product.url);
    const api = createClient(product.url, product.token);
    await api.ingest(damagedShuffle("orders"));
    const [{ id }] = await api.list("/incidents");
    // The provider's own login page asks for a web font.
    await page.route(
      ({ hostname }) => hostname !== "127.0.0.1",
      (route) => route.abort(),
    );

    await page.goto(`${product.url}/incidents/${id}`);
    await page.getByRole("link", { name: "Continue with single sign-on" }).click();
    await page.getByPlaceholder("Enter any login").fill("grace");
    await page.getByPlaceholder("and password").fill("any");
    await page.getByRole("button", { name: "Sign-in" }).click();
    await page.getByRole("button", { name: "Continue" }).click();
    await page.getByRole("button", { name: "Acknowledge" }).click();
    await expect(page.getByText(/Acknowledged by grace@example\.com/)).toBeVisible();
  } finally {
    await product.stop();
    provider.close();
  }
});
