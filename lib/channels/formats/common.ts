import type { EventType } from "@/lib/incidents/rules/model";
import type { DigestMessage, IncidentMessage, Message } from "../rules/model";

export interface Context {
  /** The same on every attempt at one delivery. */
  deliveryId: string;
  secret: string | null;
  publicUrl: string;
  now: Date;
}

export interface Post {
  body: string;
  headers?: Record<string, string>;
}

/** Turns a message into the requests that deliver it, in order. There may be none. */
export type Format = (message: Message, context: Context) => Post[];

export const TEST_TITLE = "Test from shufflewatch: this channel works, and nothing is wrong";

export function asPost(body: unknown): Post {
  return { body: JSON.stringify(body) };
}

export function incidentUrl({ publicUrl }: Context, id?: string): string {
  return id ? `${publicUrl}/incidents/${id}` : `${publicUrl}/incidents`;
}

/** Cuts text to a receiver's limit, never through a character. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

const EVENT_WORDS: Record<EventType, string> = {
  "incident.opened": "Opened",
  "incident.escalated": "Got worse",
  "incident.downgraded": "Eased",
  "incident.acknowledged": "Acknowledged",
  "incident.muted": "Muted",
  "incident.reopened": "Reopened",
  "incident.resolved": "Resolved",
};

export function eventWords({ type, data }: IncidentMessage): string {
  return type === "incident.opened" && data.regressions > 0 ? "Regressed" : EVENT_WORDS[type];
}

export function digestTitle({ data }: DigestMessage): string {
  const states = Object.entries(data.states).map(([state, count]) => `${count} ${state}`);
  return `${data.count} ${data.count === 1 ? "incident" : "incidents"} in a storm: ${states.join(", ")}`;
}

export function linkedWorst(
  { data }: DigestMessage,
  context: Context,
): (DigestMessage["data"]["worst"][number] & { url: string })[] {
  return data.worst.map((incident) => ({ ...incident, url: incidentUrl(context, incident.id) }));
}
