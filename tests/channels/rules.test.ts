// Nothing here opens a connection: the address guard is checked as a function, and against a stubbed resolver.
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { guardedLookup } from "@/lib/channels/http";
import { urlProblem } from "@/lib/channels/rules/address";
import { nextStep } from "@/lib/channels/rules/queue";
import { backoffMs, outcomeOf, retryAfterMs } from "@/lib/channels/rules/retry";
import { isRouted } from "@/lib/channels/rules/routing";

const now = new Date("2026-03-01T03:00:00Z");
const secondsFromNow = (seconds) => new Date(now.getTime() + seconds * 1000);

describe("addresses", () => {
  it.each([
    "http://169.254.169.254/",
    "https://169.254.0.1/",
    "https://2852039166/",
    "https://[::ffff:169.254.169.254]/",
    "https://[fe80::1]/",
    "http://[fd00:ec2::254]/",
    "http://100.100.100.200/",
    "http://Metadata.Google.Internal./",
  ])("refuses %s", (url) => expect(urlProblem(url)).toMatch(/link-local or cloud metadata/));

  it.each([
    "http://127.0.0.1:9093",
    "http://[::1]/",
    "http://10.1.2.3/",
    "http://alertmanager:9093",
    "https://203.0.113.9/",
  ])("allows %s", (url) => expect(urlProblem(url)).toBeNull());

  it("wants https for a public address, and no other scheme", () => {
    expect(urlProblem("http://203.0.113.9/")).toMatch(/must use https/);
    for (const url of ["file:///etc/hosts", "hooks.example"]) expect(urlProblem(url)).toMatch(/http or https URL/);
  });

  it("judges a name by every address that it resolves to", async () => {
    const resolveTo = (...addresses) =>
      promisify(guardedLookup("https:", async () => addresses.map((address) => ({ address, family: 4 }))))(
        "hooks.example",
        {},
      );
    await expect(resolveTo("10.0.0.1")).resolves.toBe("10.0.0.1");
    await expect(resolveTo("10.0.0.1", "169.254.169.254")).rejects.toThrow(/link-local/);
  });
});

it("routes by area, cluster and severity", () => {
  const routing = { areas: ["shuffle"], clusters: ["prod-*", "east"], minSeverity: "critical" };
  const takes = (area, cluster, severity) => isRouted(routing, { area, cluster }, severity);
  expect([takes("shuffle", "prod-1", "critical"), takes("shuffle", "east", "critical")]).toEqual([true, true]);
  expect([
    takes("routing", "east", "critical"),
    takes("shuffle", "east-2", "critical"),
    takes("shuffle", "east", "warning"),
  ]).toEqual([false, false, false]);
});

it("retries soon at first, then at most every five minutes, or when the receiver says", () => {
  expect([1, 2, 3, 5000].map((failures) => backoffMs(failures, 0))).toEqual([2000, 4000, 8000, 300_000]);
  expect(["7", secondsFromNow(9).toUTCString(), "soon", "99999999"].map((header) => retryAfterMs(header, now))).toEqual(
    [7000, 9000, 0, 3_600_000],
  );
  expect([204, 404, 410, null].map((status) => outcomeOf("webhook", status))).toEqual([
    "delivered",
    "retry",
    "gone",
    "retry",
  ]);
});

describe("the queue", () => {
  const item = (id, type = "opened", fields = {}) => ({
    type: `incident.${type}`,
    incidentIds: [id],
    attempts: 0,
    nextAttemptAt: now,
    ...fields,
  });
  const calm = { recentEvents: 0, recentDigests: [] };
  const storm = Array.from({ length: 500 }, (_, id) => item(id));

  it("holds an incident's later events behind its failed one, and lets others pass", () => {
    const queue = [
      item("a", "opened", { attempts: 1, nextAttemptAt: secondsFromNow(2) }),
      item("a", "resolved"),
      item("b"),
    ];
    expect(nextStep("webhook", queue, calm, now)).toEqual({ send: queue[2] });
    expect(nextStep("webhook", queue.slice(0, 2), calm, now)).toBeNull();
  });

  it("folds a storm, except for Alertmanager", () => {
    expect(nextStep("slack", storm, calm, now).fold).toHaveLength(500);
    expect(nextStep("alertmanager", storm, calm, now)).toEqual({ send: storm[0] });
  });

  it("waits longer for each further digest", () => {
    const after = (...ages) =>
      nextStep(
        "slack",
        [item("a")],
        { recentEvents: 500, recentDigests: ages.map((age) => secondsFromNow(-age)) },
        now,
      );
    expect([after(29), after(30), after(90, 59), after(90, 60)].map(Boolean)).toEqual([false, true, false, true]);
  });

  it("never folds what was tried already, nor a PagerDuty resolve or what follows it", () => {
    const kept = [item("x", "opened", { attempts: 1 }), item("y", "resolved"), item("y", "opened")];
    expect(nextStep("pagerduty", [...kept, ...storm], calm, now).fold).toEqual(storm);
  });
});
