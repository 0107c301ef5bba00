// Loopback stand-ins for the receivers. Each enforces the limits and gives the errors that its service documents.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { listenOnLoopback } from "../support/loopback";

export const ROUTING_KEY = "0123456789abcdef0123456789abcdef";
export const SLACK_PATH = "/services/T0000001/B0000001/s3cr3tS3cr3tS3cr3t";

/** `answer` returns `[status, body, headers]`. It can be replaced while the receiver runs. */
export async function startReceiver(answer = () => [200]) {
  const receiver = { answer, requests: [], url: "" };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const received = { path: request.url, headers: request.headers, body, json: JSON.parse(body) };
    receiver.requests.push(received);
    const [status, reply = "", headers = {}] = await receiver.answer(received);
    response.writeHead(status, headers).end(reply);
  });
  receiver.url = await listenOnLoopback(server);
  onTestFinished(() => void server.close().closeAllConnections());
  return receiver;
}

const slackText = (max) => z.object({ type: z.enum(["plain_text", "mrkdwn"]), text: z.string().min(1).max(max) });
const slackMessage = z.object({
  text: z.string().min(1).max(40_000),
  blocks: z
    .array(
      z.discriminatedUnion("type", [
        z.object({ type: z.literal("header"), text: slackText(150).extend({ type: z.literal("plain_text") }) }),
        z.object({ type: z.literal("section"), text: slackText(3000) }),
      ]),
    )
    .max(50)
    .optional(),
});

/** `clock` is for the limit of one message a second. */
export async function startSlack(clock = Date.now) {
  const messages = [];
  let lastAt = -Infinity;
  const receiver = await startReceiver(({ path, json }) => {
    if (path !== SLACK_PATH) return [404, "no_service"];
    if (!slackMessage.safeParse(json).success) return [400, "invalid_payload"];
    if (clock() - lastAt < 1000) return [429, "rate_limited", { "retry-after": "1" }];
    lastAt = clock();
    messages.push(json);
    return [200, "ok"];
  });
  return Object.assign(receiver, { messages, webhookUrl: receiver.url + SLACK_PATH });
}

const keyed = z.object({ routing_key: z.literal(ROUTING_KEY), dedup_key: z.string().min(1).max(255) });
const pagerDutyEvent = z.discriminatedUnion("event_action", [
  keyed.extend({ event_action: z.enum(["acknowledge", "resolve"]) }),
  keyed.extend({
    event_action: z.literal("trigger"),
    payload: z.object({
      summary: z.string().min(1).max(1024),
      source: z.string().min(1),
      severity: z.enum(["critical", "error", "warning", "info"]),
      timestamp: z.iso.datetime().optional(),
    }),
    links: z.array(z.object({ href: z.url() })).optional(),
  }),
]);

/** `alerts` holds the unresolved ones by key. `pages` lists each trigger that started one. */
export async function startPagerDuty(clock = Date.now) {
  const alerts = new Map();
  const pages = [];
  const accepted = [];
  const receiver = await startReceiver(({ body, json }) => {
    if (Buffer.byteLength(body) > 512 * 1024 || !pagerDutyEvent.safeParse(json).success) {
      return [400, JSON.stringify({ status: "invalid event", errors: [`Invalid event for ${json.routing_key}`] })];
    }
    if (accepted.filter((at) => clock() - at < 60_000).length >= 120) return [429, "Too many requests"];
    accepted.push(clock());
    const { event_action: action, dedup_key: key } = json;
    if (action === "resolve") alerts.delete(key);
    if (action === "acknowledge" && alerts.has(key)) alerts.set(key, "acknowledged");
    if (action === "trigger" && !alerts.has(key)) {
      alerts.set(key, "triggered");
      pages.push(json.payload);
    }
    return [202, JSON.stringify({ status: "success", message: "Event processed", dedup_key: key })];
  });
  return Object.assign(receiver, { alerts, pages });
}
