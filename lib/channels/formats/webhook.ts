import { Webhook } from "standardwebhooks";
import type { Message } from "../rules/model";
import { type Context, digestTitle, incidentUrl, linkedWorst, type Post, TEST_TITLE } from "./common";

/** Standard Webhooks: `{ type, timestamp, data }`, signed anew on each attempt. */
export function webhookPosts(message: Message, context: Context): Post[] {
  const { deliveryId, now, secret } = context;
  const body = JSON.stringify({ type: message.type, timestamp: message.timestamp, data: dataOf(message, context) });
  const headers = {
    "webhook-id": deliveryId,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": new Webhook(secret ?? "").sign(deliveryId, now, body),
  };
  return [{ body, headers }];
}

function dataOf(message: Message, context: Context): object {
  switch (message.type) {
    case "channel.test":
      return { title: TEST_TITLE, url: context.publicUrl };
    case "watchdog.ping":
      return { url: context.publicUrl };
    case "incident.digest":
      return {
        title: digestTitle(message),
        url: incidentUrl(context),
        ...message.data,
        worst: linkedWorst(message, context),
      };
    default: {
      const { href, ...incident } = message.data;
      return { ...incident, url: incidentUrl(context, incident.id), evidenceUrl: context.publicUrl + href };
    }
  }
}
