import { join } from "node:path";
import { expect, expectAccessible, test } from "./support";

const DRIVER_LOG = join(import.meta.dirname, "../tests/vectors/celeborn/logs/spark-driver-rerun.log");

const beat = (name, fields = {}) => ({ type: "agent.heartbeat", name, kind: "logs", intervalSeconds: 3600, ...fields });

test("shows each collector with its problems and rejected records, and retires a silent one", async ({
  page,
  api,
  ingest,
  cluster,
}) => {
  await ingest([
    beat("<b>noisy</b>", { problems: ["Cannot read /var/log/a.log: there is no such file."] }),
    beat("app-1", { kind: "jvm", signOff: true }),
    beat("vanished", { intervalSeconds: 0.1 }),
  ]);
  const bad = { ...beat("x"), cluster, time: 5 };
  await api.request("POST", "/ingest", [bad, bad], { "shufflewatch-source": encodeURIComponent("<b>noisy</b>") });

  await page.goto(`/sources?cluster=${cluster}`);
  const rows = page.getByRole("table", { name: "Collectors" }).getByRole("row");
  await expect(rows.filter({ hasText: "<b>noisy</b>" })).toContainText(/Impaired.*there is no such file/);
  await expect(rows.filter({ hasText: "app-1" })).toContainText("Signed off");
  await expect(page.getByRole("table", { name: "Rejected records" })).toContainText("time: is before the year 2000");

  await expect(rows.filter({ hasText: "vanished" })).toContainText("Silent", { timeout: 60_000 });
  await expectAccessible(page);
  await page.getByRole("button", { name: "Retire vanished" }).click();
  await expect(rows.filter({ hasText: "vanished" })).toHaveCount(0);
});

test("gives set-up for this server and cluster, with the check turned on", async ({ page, api, cluster }) => {
  await page.goto(`/sources?cluster=${cluster}`);
  await expect(page.getByText("No collector has reported yet")).toBeVisible();
  const panel = page.getByRole("tabpanel");
  await expect(panel).toContainText("spark.celeborn.client.shuffle.integrityCheck.enabled=true");
  await expect(panel).toContainText(`url=${api.url},cluster=${cluster},`);
  await expect(panel).toContainText(/0\.6\.2 or later for Spark, and 0\.7\.0/);
  for (const collector of ["Pinot", "Checkpoints", "Logs"]) {
    await page.getByRole("tab", { name: collector }).click();
    await expect(panel).toContainText(`shufflewatch collect ${collector.toLowerCase()} --cluster '${cluster}'`);
  }
});

test("an uploaded log is summed up, and leads to its shuffles", async ({ page, cluster }) => {
  await page.goto(`/sources?cluster=${cluster}`);
  const upload = async (file) => {
    await page.getByLabel("Log file").setInputFiles(file);
    await page.getByRole("button", { name: "Upload" }).click();
  };

  await upload({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("hello\n") });
  await expect(page.getByText(/^Found nothing/)).toBeVisible();

  await upload({ name: "logs.zip", mimeType: "application/zip", buffer: Buffer.from("PK\x03\x04") });
  await expect(page.getByText(/zip format\. Unpack it/)).toBeVisible();

  await upload(DRIVER_LOG);
  await expect(page.getByText("Found 1 failed shuffle read and 3 matching reads")).toBeVisible();
  await page.getByRole("link", { name: "See shuffles" }).click();
  await expect(page.getByText("daily-orders").first()).toBeVisible();
});
