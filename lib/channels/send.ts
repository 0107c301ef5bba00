import { alertmanagerPosts } from "./formats/alertmanager";
import { clip, type Format } from "./formats/common";
import { pagerDutyPosts } from "./formats/pagerduty";
import { slackPosts } from "./formats/slack";
import { webhookPosts } from "./formats/webhook";
import { type Answer, post } from "./http";
import type { Destination, Kind, Message } from "./rules/model";
import { redact } from "./rules/redact";
import { type Outcome, outcomeOf, retryAfterMs } from "./rules/retry";

export const SEND_TIMEOUT_MS = 15_000;
const MAX_ANSWER_LENGTH = 500;
const ALERTS_PATH = "/api/v2/alerts";

const FORMATS: Record<Kind, Format> = {
  webhook: webhookPosts,
  slack: slackPosts,
  pagerduty: pagerDutyPosts,
  alertmanager: alertmanagerPosts,
};

export interface Receipt {
  outcome: Outcome;
  status: number | null;
  /** The receiver's own words, safe to store and show. */
  answer: string;
  retryAfterMs: number;
}

/** Makes one attempt at a delivery. Null means that this kind of channel has no use for the message. */
export async function send(
  destination: Destination,
  message: Message,
  delivery: { deliveryId: string; publicUrl: string; now: Date },
): Promise<Receipt | null> {
  const { kind, secret } = destination;
  const signal = AbortSignal.timeout(SEND_TIMEOUT_MS);
  let answer: Answer | undefined;
  for (const request of FORMATS[kind](message, { ...delivery, secret })) {
    answer = await post(targetUrl(destination), request, signal);
    if (outcomeOf(kind, answer.status) !== "delivered") break;
  }
  if (!answer) return null;
  const isRedirect = answer.status !== null && answer.status >= 300 && answer.status < 400;
  const text = isRedirect ? "Redirects are not followed. Give the channel the final URL." : answer.text;
  return {
    outcome: outcomeOf(kind, answer.status),
    status: answer.status,
    answer: clip(
      redact(text, destination)
        .replace(/\p{Cc}+/gu, " ")
        .trim(),
      MAX_ANSWER_LENGTH,
    ),
    retryAfterMs: retryAfterMs(answer.retryAfter, delivery.now),
  };
}

/** People give Alertmanager's address with or without the API's path. */
function targetUrl({ kind, url }: Destination): string {
  if (kind !== "alertmanager") return url;
  const target = new URL(url);
  const path = target.pathname.replace(/\/+$/, "");
  target.pathname = path.endsWith(ALERTS_PATH) ? path : path + ALERTS_PATH;
  return target.href;
}

export function describe({ status, answer }: Receipt): string {
  return [status && `HTTP ${status}`, answer].filter(Boolean).join(": ");
}
