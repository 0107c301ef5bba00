import { federation } from "../tests/routing/federation";
import { expect, expectAccessible, test } from "./support";

const HEADLINE = "684 queried, 108 needed, 576 extra from the remote cluster; restart this broker";

const thrice = (f, minutes: number, count: number) => [0, 1, 2].map((at) => f.federated(minutes + at, count));

test("from the overview to the broker to restart in one click, and then whether that worked", async ({
  page,
  ingest,
}) => {
  const f = federation();
  await ingest([...f.setUp, ...thrice(f, 1, 684)]);
  await page.goto(`/?cluster=${f.local}`);
  await page.getByRole("table", { name: "Needs attention" }).getByRole("link", { name: "Evidence" }).click();

  const card = page.getByRole("article").filter({ hasText: HEADLINE });
  await expect(card).toContainText("Broker_b1_8099");
  await expect(card).toContainText("first saw them while they were consuming");
  await expect(page.getByRole("figure", { name: "Timeline of segments" })).toContainText("576 stuck");
  await expectAccessible(page);

  await card.getByRole("link", { name: /^Runbook/ }).click();
  await expect(page.getByRole("heading", { name: "REMOTE_SEGMENTS_STUCK" })).toBeInViewport();

  await ingest(thrice(f, 5, 108));
  await page.goto(`/routing/tables/${f.local}/allTrips`);
  await expect(page.getByRole("table", { name: "Brokers" })).toContainText("The remedy worked: 576 extra segments");
  await expect(page.getByRole("article")).toHaveCount(0);
});

test("from the most wasteful shape to its query, and to a filter that prunes", async ({ page, ingest }) => {
  const f = federation();
  const wrapped = `SELECT * FROM trips WHERE toEpochSeconds(ts) > ${Math.floor(f.startOf(8) / 1000)}`;
  await ingest([f.snapshot(0), f.query(1, 54), f.query(2, 630, { sql: wrapped })]);
  await page.goto(`/routing?cluster=${f.local}`);
  await expectAccessible(page);
  await expect(page.getByRole("table", { name: "Tables" })).toContainText("Filter cannot be pruned");
  await page.getByRole("table", { name: "Tables" }).getByRole("link", { name: /trips/ }).click();
  await expect(page.getByRole("article")).toContainText("Filter cannot be pruned: 576 extra segments");

  await page.getByRole("tab", { name: "Shapes" }).click();
  const worst = page.getByRole("table", { name: "Query shapes" }).locator("tbody tr").first();
  await expect(worst).toContainText(/toEpochSeconds.*Filter cannot be pruned.*576/);
  await expectAccessible(page);
  await worst.getByRole("link").click();

  const queries = page.getByRole("table", { name: "Queries" }).getByRole("link");
  await expect(queries).toHaveCount(1);
  await expectAccessible(page);
  await queries.click();
  await expect(page.getByRole("article")).toContainText("For its author");
  const rewrite = await page.getByRole("article").locator("pre").innerText();
  await expectAccessible(page);

  await page.getByRole("link", { name: "Edit in the what-if box" }).click();
  await expect(page.getByText("would query 630 of 630 segments")).toBeVisible();
  await page.getByLabel("SQL").fill(`SELECT * FROM trips WHERE ${rewrite}`);
  await page.getByRole("button", { name: "Explain" }).click();
  await expect(page.getByText("would query 54 of 630 segments")).toBeVisible();
  await page.getByRole("button", { name: "Zoom to the window" }).click();
  await expect(page.getByRole("button", { name: "Whole table" })).toBeVisible();
  await expectAccessible(page);

  await page.getByLabel("SQL").fill("SELECT * FROM trips WHERE ts >");
  await page.getByRole("button", { name: "Explain" }).click();
  await expect(page.getByRole("tabpanel").getByRole("alert")).toContainText("the SQL ends");
});

test("a table that is set not to prune says so, and its thresholds can be changed", async ({ page, api, ingest }) => {
  const f = federation();
  const path = `/routing/tables/${f.local}/trips`;
  await ingest([f.snapshot(0, { pruners: [] }), f.query(1, 630)]);
  await page.goto(path);
  await expect(page.getByRole("article")).toContainText(/time pruning is off.*For its owner/);

  await page.getByRole("button", { name: "Thresholds" }).click();
  await page.getByLabel("Open after").fill("5");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect((await api.get(path)).thresholds).toMatchObject({ openAfter: 5, resolveAfter: 3 });
});
