import type { IncidentMessage, Message } from "../rules/model";
import { asPost, clip, type Context, digestTitle, incidentUrl, linkedWorst, type Post, TEST_TITLE } from "./common";

export const PAGERDUTY_URL = "https://events.pagerduty.com/v2/enqueue";
const MAX_SUMMARY = 1024;
const MAX_FIELD = 255;

/** Events API v2. An incident's id is its `dedup_key`. */
export function pagerDutyPosts(message: Message, context: Context): Post[] {
  return eventsOf(message, context).map((event) => asPost({ routing_key: context.secret, ...event }));
}

function eventsOf(message: Message, context: Context): object[] {
  const { deliveryId } = context;
  switch (message.type) {
    case "watchdog.ping":
    case "incident.downgraded":
      return [];
    case "channel.test":
      return [trigger(deliveryId, context.publicUrl, TEST_TITLE, { severity: "info" }), update("resolve", deliveryId)];
    case "incident.digest": {
      const { severity } = message.data;
      const worst = linkedWorst(message, context);
      const summary = `${digestTitle(message)}. Worst: ${worst[0].title}`;
      return [trigger(deliveryId, incidentUrl(context), summary, { severity, custom_details: { worst } })];
    }
    case "incident.opened":
    case "incident.escalated":
      return [incidentTrigger(message, context)];
    case "incident.reopened":
      // A trigger only adds a line to an alert that is acknowledged. To page again, it has to start a new one.
      return [update("resolve", message.data.id), incidentTrigger(message, context)];
    case "incident.acknowledged":
    case "incident.muted":
      return [update("acknowledge", message.data.id)];
    case "incident.resolved":
      return [update("resolve", message.data.id)];
  }
}

function incidentTrigger({ data, timestamp }: IncidentMessage, context: Context): object {
  return trigger(data.id, incidentUrl(context, data.id), data.title, {
    severity: data.severity,
    source: clip(data.cluster, MAX_FIELD),
    class: data.area,
    timestamp,
    custom_details: { advice: data.advice, evidence: context.publicUrl + data.href, regressions: data.regressions },
  });
}

function trigger(key: string, url: string, summary: string, payload: object): object {
  return {
    event_action: "trigger",
    dedup_key: key,
    payload: { summary: clip(summary, MAX_SUMMARY), source: "shufflewatch", ...payload },
    client: "shufflewatch",
    client_url: url,
    links: [{ href: url, text: "Open in shufflewatch" }],
  };
}

function update(action: "acknowledge" | "resolve", key: string): object {
  return { event_action: action, dedup_key: key };
}
