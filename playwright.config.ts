import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./e2e/support/chromium";

export default defineConfig({
  testDir: "e2e",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  // Pages refresh every ten seconds, and some tests wait for that.
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    timezoneId: "UTC",
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromiumPath(),
      args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
    },
  },
});
