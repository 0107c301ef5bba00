import { randomUUID } from "node:crypto";
import { expect, it, onTestFinished, vi } from "vitest";
import { startDeliveries } from "@/lib/channels/dispatch";
import { claimChannels, LEASE_MS, renewLease } from "@/lib/channels/store/lease";
import { db } from "@/lib/db/client";
import { releaseDue } from "@/lib/incidents/store/actions";
import { log } from "@/lib/log";
import { cleared, firing, MINUTE } from "../incidents/signals";
import { push, soon } from "../incidents/support";
import { newCluster, testServer } from "../support/server";
import { ROUTING_KEY, SLACK_PATH, startPagerDuty, startReceiver, startSlack } from "./receivers";

const api = await testServer();

async function addChannel(fields) {
  const channel = await api.post("/channels", { kind: "webhook", name: "Ops", ...fields });
  onTestFinished(() => api.request("DELETE", `/channels/${channel.id}`).then(() => {}));
  return channel;
}
const view = async ({ id }) => (await api.list("/channels")).find((channel) => channel.id === id);
const drained = (channel) => expect.poll(async () => (await view(channel)).pending, soon).toBe(0);
const types = ({ requests }) => requests.map(({ json }) => json.type.replace("incident.", ""));

it("retries under the same id, keeps an incident's order, and writes both in the timeline", async () => {
  const cluster = newCluster();
  const receiver = await startReceiver(({ json }) => [
    json.data.title === "first" && !receiver.mended ? 503 : 200,
    "busy",
  ]);
  const channel = await addChannel({ url: receiver.url });
  await push(firing({ cluster, title: "first" }));
  const [{ id }] = await api.list("/incidents", { cluster });
  await api.post(`/incidents/${id}/resolve`);
  await push(firing({ cluster, key: "other", title: "second" }));
  await expect.poll(() => receiver.requests.some(({ json }) => json.data.title === "second"), soon).toBe(true);
  receiver.mended = true;
  await drained(channel);

  const first = receiver.requests.filter(({ json }) => json.data.id === id);
  expect(first.pop().json.type).toBe("incident.resolved");
  expect(first.length).toBeGreaterThan(1);
  expect(new Set(first.map(({ headers, json }) => headers["webhook-id"] + json.type)).size).toBe(1);
  expect((await api.list(`/incidents/${id}/timeline`)).map(({ text }) => text)).toEqual(
    expect.arrayContaining([
      "Ops has not got the “opened” notice yet (HTTP 503: busy). Trying again.",
      "Ops got the “resolved” notice.",
    ]),
  );
});

it("tells a critical-only channel from the escalation to the end, and tells nobody of held or old evidence", async () => {
  const cluster = newCluster();
  const receiver = await startReceiver();
  const channel = await addChannel({ url: receiver.url, minSeverity: "critical", clusters: [cluster] });
  await push(firing({ cluster }), firing({ severity: "critical", cluster: newCluster() }));
  await push(firing({ cluster, key: "old", severity: "critical", time: Date.now() - 600 * MINUTE }));
  await push(firing({ cluster, severity: "critical", holdMs: 5 * MINUTE }));
  expect(await db().delivery.count({ where: { channelId: channel.id } })).toBe(0);

  await releaseDue(new Date(Date.now() + 5 * MINUTE));
  await db().delivery.updateMany({ data: { nextAttemptAt: new Date() } });
  await push(firing({ cluster }));
  await push(cleared({ cluster }));
  await drained(channel);
  expect(types(receiver)).toEqual(["escalated", "downgraded", "resolved"]);
});

it("makes one digest of 500 incidents", async () => {
  const cluster = newCluster();
  const [webhook, slack, pagerDuty] = [await startReceiver(), await startSlack(), await startPagerDuty()];
  const channels = [
    await addChannel({ url: webhook.url }),
    await addChannel({ kind: "slack", url: slack.webhookUrl }),
    await addChannel({ kind: "pagerduty", url: pagerDuty.url, routingKey: ROUTING_KEY }),
  ];
  await push(
    ...Array.from({ length: 500 }, (_, key) =>
      firing({ cluster, key: String(key), severity: key === 321 ? "critical" : "warning" }),
    ),
  );
  for (const channel of channels) await drained(channel);

  expect(webhook.requests.map(({ json }) => [json.type, json.data.events.length])).toEqual([["incident.digest", 500]]);
  const [worst] = webhook.requests[0].json.data.worst;
  expect(worst).toMatchObject({ url: `${api.url}/incidents/${worst.id}`, advice: expect.any(String) });
  expect(slack.messages).toMatchObject([{ text: "500 incidents in a storm: 500 open" }]);
  expect(pagerDuty.pages).toMatchObject([{ severity: "critical" }]);
  await push(firing({ cluster, key: "straggler" }));
  await startDeliveries();
  expect((await view(channels[0])).pending).toBe(1);
});

it("sends each event once however many replicas ask, and is not held up by a receiver that hangs", async () => {
  const cluster = newCluster();
  const [hanging, receiver] = [await startReceiver(() => new Promise(() => {})), await startReceiver()];
  await addChannel({ url: hanging.url });
  const channel = await addChannel({ url: receiver.url });
  for (let key = 0; key < 10; key++) {
    await push(firing({ cluster, key: String(key) }));
    await Promise.all([startDeliveries(), startDeliveries(), startDeliveries()]);
  }
  await drained(channel);
  expect([receiver.requests.length, hanging.requests.length]).toEqual([10, 1]);
});

it("hands a dead replica's channel to another, and then shuts the first out", async () => {
  const { id } = await addChannel({ url: (await startReceiver()).url, watchdog: true });
  const later = (ms) => new Date(Date.now() + 10 * MINUTE + ms);
  await expect.poll(async () => (await view({ id })).lastDeliveredAt, soon).not.toBeNull();
  const [dead] = await claimChannels(randomUUID(), later(0));
  expect(await claimChannels(randomUUID(), later(0))).toEqual([]);
  expect(await claimChannels(randomUUID(), later(LEASE_MS))).toMatchObject([{ id }]);
  expect(await renewLease(dead, later(LEASE_MS))).toBeNull();
});

it("reports a broken channel through the others, without its secret, until a test passes", async () => {
  const warn = vi.spyOn(log, "warn");
  const slack = await startReceiver(({ path }) => [404, `no_service at ${path}`]);
  const other = await startReceiver();
  const broken = await addChannel({ kind: "slack", name: "Chat", url: slack.url + SLACK_PATH, areas: ["shuffle"] });
  await addChannel({ url: other.url, areas: ["agent"] });
  await push(firing({ cluster: newCluster() }));
  await expect.poll(() => types(other), soon).toEqual(["opened"]);
  expect(other.requests[0].json.data.title).toBe(
    "The channel Chat is not delivering (HTTP 404: no_service at [hidden]).",
  );
  const incident = await api.get(`/incidents/${other.requests[0].json.data.id}`);
  expect(incident.href).toBe("/settings?tab=channels");
  expect(await view(broken)).toMatchObject({ failingSince: expect.any(String), pending: 0, destination: slack.url });
  expect(await api.post(`/channels/${broken.id}/test`)).toEqual({
    ok: false,
    status: 404,
    answer: "no_service at [hidden]",
  });

  slack.answer = () => [200, "ok"];
  expect(await api.post(`/channels/${broken.id}/test`)).toEqual({ ok: true, status: 200, answer: "ok" });
  await expect.poll(() => types(other), soon).toEqual(["opened", "resolved"]);
  expect(warn).toHaveBeenCalled();
  expect(JSON.stringify([broken, await api.list("/channels"), warn.mock.calls])).not.toContain("s3cr3t");
});

it("turns a webhook off at a 410, and shows its secret only once", async () => {
  const receiver = await startReceiver(() => [410]);
  const channel = await addChannel({ url: receiver.url, watchdog: true });
  await expect.poll(async () => (await view(channel)).enabled, soon).toBe(false);
  expect(types(receiver)).toEqual(["watchdog.ping"]);
  const edited = await api.request("PATCH", `/channels/${channel.id}`, { name: "Renamed" });
  expect(edited.body).toMatchObject({ name: "Renamed", watchdog: true, lastError: "HTTP 410" });
  expect(edited.text).not.toContain(channel.secret);
});

it("will not send a stored routing key to a new address", async () => {
  const { url } = await startPagerDuty();
  const { id, secret } = await addChannel({ kind: "pagerduty", url, routingKey: ROUTING_KEY });
  expect(secret).toBeNull();
  expect((await api.request("PATCH", `/channels/${id}`, { url: `${url}/other` })).status).toBe(422);
});
