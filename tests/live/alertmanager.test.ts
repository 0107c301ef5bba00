import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { startReceiver } from "../channels/receivers";
import { damagedShuffle } from "../incidents/signals";
import { freePort, runCli } from "../support/product";
import { newCluster, testServer } from "../support/server";
import { start, waitFor } from "./support/processes";

/** Alertmanager's default. It is longer than one post of ours lasts, so only repeating keeps an alert firing. */
const RESOLVE_TIMEOUT_MINUTES = 5;

const api = await testServer();

async function startAlertmanager(pagerUrl) {
  const cwd = mkdtempSync(join(tmpdir(), "shufflewatch-alertmanager-"));
  const address = `127.0.0.1:${await freePort()}`;
  const config = {
    global: { resolve_timeout: `${RESOLVE_TIMEOUT_MINUTES}m` },
    route: { receiver: "pager", group_by: ["..."], group_wait: "1s", group_interval: "2s" },
    receivers: [{ name: "pager", webhook_configs: [{ url: pagerUrl }] }],
  };
  writeFileSync(join(cwd, "config.yml"), JSON.stringify(config));
  const flags = ["--config.file=config.yml", "--storage.path=.", "--cluster.listen-address="];
  const server = start("prometheus-alertmanager", [...flags, `--web.listen-address=${address}`], { cwd });
  onTestFinished(() => server.stop().then(() => rmSync(cwd, { recursive: true })));
  await server.waitForOutput(/Listening on/);
  const url = `http://${address}`;
  return { url, alerts: async (name) => (await fetch(`${url}/api/v2/alerts?filter=alertname=${name}`)).json() };
}

test("an incident fires in Alertmanager, outlasts resolve_timeout, and resolves", async () => {
  const cluster = newCluster();
  const pager = await startReceiver();
  const pages = () =>
    pager.requests.flatMap(({ json }) => (json.commonLabels.cluster === cluster ? [json.status] : []));
  const { url, alerts } = await startAlertmanager(pager.url);
  const channel = await api.post("/channels", { kind: "alertmanager", name: "Alerts", url, watchdog: true });
  expect(await api.post(`/channels/${channel.id}/test`)).toMatchObject({ ok: true, status: 200 });

  await api.ingest(damagedShuffle("orders").map((record) => ({ ...record, cluster })));
  const [{ id, title }] = await api.list("/incidents", { cluster });
  const firing = {
    labels: { area: "shuffle", cluster, severity: "critical", incident: id },
    annotations: { summary: title },
    generatorURL: `${api.url}/incidents/${id}`,
    status: { state: "active" },
  };
  await waitFor("a page", () => pages().length > 0, 30_000);
  expect(await alerts("ShufflewatchIncident")).toMatchObject([firing]);

  await api.post(`/incidents/${id}/acknowledge`);
  await sleep(RESOLVE_TIMEOUT_MINUTES * 60_000 + 15_000);
  expect(await alerts("ShufflewatchIncident")).toMatchObject([firing]);
  expect(await alerts("ShufflewatchWatchdog")).toHaveLength(1);
  expect(await alerts("ShufflewatchTest")).toEqual([]);

  await api.post(`/incidents/${id}/resolve`);
  await waitFor("the resolution", () => pages().length > 1, 30_000);
  expect(pages()).toEqual(["firing", "resolved"]);
  expect(await alerts("ShufflewatchIncident")).toEqual([]);
});

test("promtool finds nothing wrong with the metrics of every area", async () => {
  const demo = await runCli(["demo"], { SHUFFLEWATCH_URL: api.url, SHUFFLEWATCH_TOKEN: api.token });
  expect(demo.code, demo.stderr).toBe(0);
  const { text, headers } = await api.request("GET", "/metrics");
  expect(headers.get("content-type")).toMatch(/^text\/plain; version=0\.0\.4/);
  expect(text).toMatch(/^shufflewatch_incidents\{/m);
  // It exits with 3 on any remark, which makes this throw.
  expect(execFileSync("promtool", ["check", "metrics"], { input: text, encoding: "utf8" })).toBe("");
});
