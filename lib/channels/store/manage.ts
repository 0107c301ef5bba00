import { randomBytes, randomUUID } from "node:crypto";
import { db } from "@/lib/db/client";
import { orNotFound, Problem } from "@/lib/http/problem";
import { runWork } from "@/lib/work";
import { sendNow } from "../dispatch";
import { type ChannelEdit, type NewChannel, NO_WATCHDOG } from "../input";
import type { Kind } from "../rules/model";
import { asChannel, type Channel } from "./channel";
import { clearHealth, recordHealth } from "./health";

type Setting = "id" | "kind" | "name" | "areas" | "clusters" | "minSeverity" | "watchdog" | "enabled" | "createdAt";

/** A channel as the API shows it: with no secret, and with only the origin of its URL. */
export interface ChannelView extends Pick<Channel, Setting | "lastDeliveredAt" | "failingSince" | "lastError"> {
  destination: string;
  /** Notifications that are waiting to be delivered. */
  pending: number;
}

export interface TestResult {
  ok: boolean;
  status: number | null;
  answer: string;
}

const firstPulse = (kind: Kind, watchdog: boolean): Date | null =>
  watchdog || kind === "alertmanager" ? new Date() : null;

export async function listChannels(where: { id?: string } = {}): Promise<ChannelView[]> {
  const rows = await db().channel.findMany({
    where,
    include: { _count: { select: { deliveries: { where: { state: "pending" } } } } },
    orderBy: [{ createdAt: "asc" }, { id: "asc" }],
  });
  return rows.map((row) => {
    const { id, kind, name, url, areas, clusters, minSeverity, watchdog, enabled, createdAt } = asChannel(row);
    const { lastDeliveredAt, failingSince, lastError } = row;
    const health = { lastDeliveredAt, failingSince, lastError, pending: row._count.deliveries };
    return {
      id,
      kind,
      name,
      destination: new URL(url).origin,
      areas,
      clusters,
      minSeverity,
      watchdog,
      enabled,
      createdAt,
      ...health,
    };
  });
}

const NO_SUCH_CHANNEL = "There is no such channel.";

const viewChannel = async (id: string): Promise<ChannelView> =>
  orNotFound((await listChannels({ id }))[0], NO_SUCH_CHANNEL);

const findChannel = async (id: string): Promise<Channel> =>
  asChannel(orNotFound(await db().channel.findUnique({ where: { id } }), NO_SUCH_CHANNEL));

/** The reply is the only place where a webhook's signing secret is ever shown. */
export async function createChannel(input: NewChannel): Promise<ChannelView & { secret: string | null }> {
  const { kind, name, url, areas, clusters, minSeverity, watchdog } = input;
  const signingSecret = kind === "webhook" ? `whsec_${randomBytes(32).toString("base64")}` : null;
  const secret = input.kind === "pagerduty" ? input.routingKey : signingSecret;
  const now = new Date();
  const times = { createdAt: now, busyUntil: now, nextPulseAt: firstPulse(kind, watchdog) };
  const { id } = await db().channel.create({
    data: { id: randomUUID(), kind, name, url, secret, areas, clusters, minSeverity, watchdog, ...times },
  });
  return { ...(await viewChannel(id)), secret: signingSecret };
}

export async function editChannel(id: string, { routingKey, ...edit }: ChannelEdit): Promise<ChannelView> {
  const channel = await findChannel(id);
  const { kind } = channel;
  if (edit.watchdog && (kind === "slack" || kind === "pagerduty")) throw new Problem(422, `watchdog: ${NO_WATCHDOG}`);
  if (kind !== "pagerduty" && routingKey) throw new Problem(422, "routingKey: only a PagerDuty channel has one");
  // Otherwise the stored key could be read back, by pointing the channel at a receiver of one's own.
  if (kind === "pagerduty" && edit.url && !routingKey)
    throw new Problem(422, "routingKey: must be given again with a new url");
  await runWork(async (work) => {
    const nextPulseAt = firstPulse(kind, edit.watchdog ?? channel.watchdog);
    await work.tx.channel.updateMany({ where: { id }, data: { ...edit, secret: routingKey, nextPulseAt } });
    if (edit.enabled === false) clearHealth(work, channel, "was turned off");
  });
  return viewChannel(id);
}

export async function removeChannel(id: string): Promise<void> {
  const channel = await findChannel(id);
  await runWork(async (work) => {
    await work.tx.channel.deleteMany({ where: { id } });
    clearHealth(work, channel, "was removed");
  });
}

/** Sends past the queue. A failed test is only shown; one that passes ends the channel's backoff. */
export async function testChannel(id: string): Promise<TestResult> {
  const channel = await findChannel(id);
  const receipt = await sendNow(channel, { type: "channel.test", timestamp: new Date().toISOString() });
  if (!receipt) throw new Error(`A ${channel.kind} channel has no test message.`);
  const ok = receipt.outcome === "delivered";
  if (ok) {
    await runWork(async (work) => {
      await recordHealth(work, channel, receipt);
      await work.tx.channel.updateMany({ where: { id, leaseId: null }, data: { busyUntil: work.now } });
      await work.tx.delivery.updateMany({
        where: { channelId: id, state: "pending" },
        data: { nextAttemptAt: work.now },
      });
    });
  }
  return { ok, status: receipt.status, answer: receipt.answer };
}
