import fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { describe, expect, it } from "vitest";
import { digestOf } from "@/lib/channels/rules/queue";
import { send } from "@/lib/channels/send";
import { ROUTING_KEY, SLACK_PATH, startPagerDuty, startReceiver, startSlack } from "./receivers";

const SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;

function event(type, data = {}, previousSeverity = null) {
  const timestamp = new Date().toISOString();
  return {
    type: `incident.${type}`,
    timestamp,
    previousSeverity,
    data: {
      ...{ id: "one", area: "shuffle", cluster: "east", severity: "critical", state: "open", regressions: 0 },
      ...{ title: "Shuffle 0 mismatched", advice: "Rerun it.", href: "/shuffles/east/app/0", openedAt: timestamp },
      ...{ stateChangedBy: null, mutedUntil: null, muteReason: null, ...data },
    },
  };
}

const deliver = (destination, message) =>
  send({ secret: null, ...destination }, message, {
    deliveryId: "d1",
    publicUrl: "https://watch.example",
    now: new Date(),
  });

/** A clock that never trips a rate limit. */
function slowClock() {
  let time = 0;
  return () => (time += 60_000);
}

describe("webhook", () => {
  const webhook = (url) => ({ kind: "webhook", url, secret: SECRET });

  it("is verified by the Standard Webhooks library, and links to the incident", async () => {
    const receiver = await startReceiver();
    await deliver(webhook(receiver.url), event("opened", { title: "Größe ≠ 大小" }));
    const [{ body, headers }] = receiver.requests;
    expect(new Webhook(SECRET).verify(body, headers)).toMatchObject({
      type: "incident.opened",
      data: { cluster: "east", title: "Größe ≠ 大小", url: "https://watch.example/incidents/one" },
    });
  });

  it("follows no redirect", async () => {
    const elsewhere = await startReceiver();
    const receiver = await startReceiver(() => [307, "", { location: elsewhere.url }]);
    expect(await deliver(webhook(receiver.url), event("opened"))).toMatchObject({ outcome: "retry", status: 307 });
    expect(elsewhere.requests).toEqual([]);
  });

  it("sends the URL's credentials as Basic auth, and hides all that the receiver quotes back", async () => {
    const receiver = await startReceiver(({ path, headers }) => [
      404,
      `Cannot POST ${path} as ${headers.authorization}\0`,
    ]);
    const url = `${receiver.url.replace("//", "//ops:p%40ss@")}/hook/topsecret123?token=alsosecret1`;
    const { answer } = await deliver(webhook(url), event("opened"));
    expect(receiver.requests[0].headers.authorization).toBe(`Basic ${btoa("ops:p@ss")}`);
    expect(answer).toBe("Cannot POST [hidden]?token=[hidden] as Basic [hidden]");
  });

  it("keeps only the start of a huge answer, and reads Retry-After", async () => {
    const receiver = await startReceiver(() => [429, "x".repeat(5_000_000), { "retry-after": "30" }]);
    const receipt = await deliver(webhook(receiver.url), event("opened"));
    expect([receipt.answer.length, receipt.retryAfterMs]).toEqual([500, 30_000]);
  });
});

describe("Slack", () => {
  it("keeps names from turning into mentions or links", async () => {
    const slack = await startSlack();
    await deliver({ kind: "slack", url: slack.webhookUrl }, event("opened", { title: "<!channel> & <http://x|y>" }));
    expect(slack.messages[0].text).toContain("&lt;!channel&gt; &amp; &lt;http://x|y&gt;");
    expect(slack.requests[0].body).not.toContain("<!channel>");
  });

  it("retries a rate limit but not a dead webhook", async () => {
    const slack = await startSlack(() => 0);
    const outcomes = [];
    for (const path of [SLACK_PATH, SLACK_PATH, "/services/other"]) {
      const { outcome, answer } = await deliver({ kind: "slack", url: slack.url + path }, event("opened"));
      outcomes.push([outcome, answer]);
    }
    expect(outcomes).toEqual([
      ["delivered", "ok"],
      ["retry", "rate_limited"],
      ["refused", "no_service"],
    ]);
  });
});

describe("PagerDuty", () => {
  it("follows the incident, and pages again when it reopens", async () => {
    const { url, alerts, pages } = await startPagerDuty();
    const states = [];
    for (const type of ["opened", "acknowledged", "reopened", "resolved"]) {
      await deliver({ kind: "pagerduty", url, secret: ROUTING_KEY }, event(type));
      states.push(alerts.get("one"));
    }
    expect(states).toEqual(["triggered", "acknowledged", "triggered", undefined]);
    expect(pages).toHaveLength(2);
  });

  it("does not retry a 400, nor show the key in it", async () => {
    const { url } = await startPagerDuty();
    const receipt = await deliver({ kind: "pagerduty", url, secret: "f".repeat(32) }, event("opened"));
    expect(receipt).toMatchObject({
      outcome: "refused",
      answer: expect.stringContaining("Invalid event for [hidden]"),
    });
  });
});

it("ends the old Alertmanager alert when the severity changes", async () => {
  const receiver = await startReceiver();
  await deliver({ kind: "alertmanager", url: `${receiver.url}/am/` }, event("escalated", {}, "warning"));
  const [{ path, json }] = receiver.requests;
  expect(path).toBe("/am/api/v2/alerts");
  expect(json.map(({ labels, endsAt }) => [labels.severity, Date.parse(endsAt) > Date.now()])).toEqual([
    ["warning", false],
    ["critical", true],
  ]);
});

it("stays within Slack's and PagerDuty's limits whatever the text", async () => {
  const [slack, pagerDuty] = [await startSlack(slowClock()), await startPagerDuty(slowClock())];
  const words = fc
    .tuple(fc.constantFrom("&", "<", "😀", "a", "\n"), fc.integer({ min: 1, max: 6000 }))
    .map(([unit, count]) => unit.repeat(count));
  const data = fc.record({
    title: words,
    advice: words,
    cluster: words,
    href: words.map((text) => `/${text}`),
    muteReason: words,
  });
  const property = fc.asyncProperty(fc.constantFrom("opened", "muted", "digest"), data, async (type, fields) => {
    const many = Array.from({ length: 60 }, (_, id) => event("opened", { ...fields, id: String(id) }));
    const message = type === "digest" ? digestOf(many, new Date()) : event(type, fields);
    expect((await deliver({ kind: "slack", url: slack.webhookUrl }, message)).outcome).toBe("delivered");
    expect((await deliver({ kind: "pagerduty", url: pagerDuty.url, secret: ROUTING_KEY }, message)).outcome).toBe(
      "delivered",
    );
  });
  await fc.assert(property, { seed: 7, numRuns: 30 });
});
