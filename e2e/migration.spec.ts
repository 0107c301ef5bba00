import { readFile } from "node:fs/promises";
import { committed, v1, v2 } from "../tests/migration/checkpoints";
import { expect, expectAccessible, test } from "./support";

const PAYMENTS = '{"payments":{"0":9007199254740993}}';
const REFUNDS = '{"refunds":{"0":12}}';
const BATCHES = [v1([PAYMENTS, REFUNDS]), v1([PAYMENTS, REFUNDS])];

const scan = (name: string, batches: string[]) => ({
  type: "migration.checkpoint",
  location: `s3a://lake/checkpoints/${name}`,
  running: false,
  files: committed(6, batches, name),
});

test("declare a plan, clear its blocker, see the preview, then read which sources were swapped", async ({
  page,
  cluster,
  ingest,
}) => {
  await ingest([scan("settlements", BATCHES)]);
  await page.goto(`/migrations?cluster=${cluster}`);
  await page.getByRole("link", { name: /^settlements/ }).click();

  await page.getByRole("button", { name: "Declare plan" }).click();
  await expect(page.getByLabel("Name of source 0")).toHaveValue("payments");
  await expect(page.getByLabel("Name of source 1")).toHaveValue("refunds");
  await page.getByLabel("Engine").selectOption("upgrade");
  await page.getByLabel("V2 is requested").check();
  await page.getByLabel("The naming flag is on").check();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save plan" }).click();
  await expect(page.getByRole("article")).toContainText("The upgrade flag is off");
  await expect(page.getByText("The query would fail to start.")).toBeVisible();

  await page.getByRole("button", { name: "Edit plan" }).click();
  await page.getByLabel("The upgrade flag is on").check();
  await page.getByRole("button", { name: "Save plan" }).click();
  await expect(page.getByRole("heading", { name: "Preview of upgrade batch 8" })).toBeVisible();
  await expect(
    page.getByRole("table", { name: "Upgrade preview" }).getByRole("row", { name: /Line 0 payments/ }),
  ).toContainText(PAYMENTS);
  await expect(page.getByRole("article")).toHaveCount(0);
  await expectAccessible(page);

  await ingest([scan("settlements", [...BATCHES, v2({ payments: REFUNDS, refunds: PAYMENTS })])]);
  await expect(page.getByRole("article")).toContainText("The upgrade swapped offsets: payments and refunds");
  await expect(page.getByRole("table", { name: "Offsets across the upgrade" }).getByText("Swapped")).toHaveCount(2);
  await expectAccessible(page);
});

test("declare an engine once, import plans from the export, and follow a chart to its rows", async ({
  page,
  cluster,
  ingest,
}) => {
  await ingest([scan("planned", BATCHES), scan("forgotten", BATCHES)]);
  await page.goto(`/migrations?cluster=${cluster}`);
  await page.getByRole("button", { name: "Declare engine" }).click();
  await page.getByRole("dialog").getByLabel("Engine").selectOption("upgrade");
  await page.getByRole("button", { name: "Save engine" }).click();

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export CSV" }).click();
  const exported = await readFile(await (await download).path(), "utf8");
  const filled = exported.replace(/(\/planned,.*),{7}/, '$1,"payments; refunds",,,,2,TRUE,TRUE');
  await page.getByRole("button", { name: "Import plans" }).click();
  await page.getByLabel("File").setInputFiles({ name: "plans.csv", mimeType: "text/csv", buffer: Buffer.from(filled) });
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await expect(page.getByRole("dialog").getByRole("status")).toContainText(/Imported 1 plan.*Skipped 1 row/);
  await page.getByRole("button", { name: "Close" }).click();

  await page
    .getByRole("figure", { name: "Checkpoints by migration status" })
    .getByRole("link", { name: /V1, ready/ })
    .click();
  await expect(page.getByRole("table", { name: "Checkpoints" }).getByRole("link")).toHaveText([/^planned/]);
  await expectAccessible(page);
});
