import { randomUUID } from "node:crypto";
import { db, type Prisma } from "@/lib/db/client";
import { transact, type Transaction } from "@/lib/db/transaction";
import { type EntryKind, headlineOf, type Incident } from "@/lib/incidents/rules/model";
import type { IncidentData, IncidentMessage, Message } from "../rules/model";
import { digestOf, type Queued, STORM_SIZE, STORM_WINDOW_MS, type Traffic } from "../rules/queue";
import { backoffMs, GIVE_UP_AFTER_MS } from "../rules/retry";
import { isRouted } from "../rules/routing";
import { describe, type Receipt } from "../send";
import type { Channel } from "./channel";
import { incidentData } from "./enqueue";

/** Also the most events that one digest stands for. */
const QUEUE_WINDOW = 2000;

export interface Delivery extends Queued {
  id: string;
  seq: bigint;
  queuedAt: Date;
}

export function loadQueue(channelId: string): Promise<Delivery[]> {
  return db().delivery.findMany({
    where: { channelId, state: "pending" },
    omit: { message: true },
    orderBy: { seq: "asc" },
    take: QUEUE_WINDOW,
  });
}

export async function loadTraffic(channelId: string, now: Date): Promise<Traffic> {
  const recent = { channelId, queuedAt: { gt: new Date(now.getTime() - STORM_WINDOW_MS) } };
  const digests = await db().delivery.findMany({
    where: { ...recent, type: "incident.digest" },
    select: { queuedAt: true },
  });
  return {
    recentEvents: await db().delivery.count({ where: { ...recent, state: { not: "pending" } }, take: STORM_SIZE + 1 }),
    recentDigests: digests.map(({ queuedAt }) => queuedAt),
  };
}

export async function loadMessage(id: string): Promise<Message | undefined> {
  const row = await db().delivery.findUnique({ where: { id }, select: { message: true } });
  return row?.message as Message | undefined;
}

/** Replaces events with one digest, which takes the place of the first in the queue. */
export function fold(channelId: string, events: Delivery[], now: Date): Promise<void> {
  return transact(async (tx) => {
    const where = { id: { in: events.map(({ id }) => id) }, state: "pending" };
    const folded = await tx.delivery.updateManyAndReturn({ where, data: { state: "folded" } });
    if (folded.length === 0) return;
    const messages = folded
      .sort((a, b) => Number(a.seq - b.seq))
      .map(({ message }) => message as unknown as IncidentMessage);
    await tx.delivery.create({
      data: {
        id: randomUUID(),
        seq: folded[0].seq,
        channelId,
        type: "incident.digest",
        incidentIds: [...new Set(messages.map(({ data }) => data.id))],
        message: digestOf(messages, now) as unknown as Prisma.JsonObject,
        state: "pending",
        attempts: 0,
        queuedAt: now,
        nextAttemptAt: now,
      },
    });
  });
}

/** Stores how an attempt went, and says so in the timelines. No receipt means that there was nothing to send. */
export async function recordAttempt(
  tx: Transaction,
  channel: Channel,
  delivery: Delivery,
  receipt: Receipt | null,
  now: Date,
): Promise<void> {
  const attempts = delivery.attempts + 1;
  const update = (data: Prisma.DeliveryUpdateInput): Promise<unknown> =>
    tx.delivery.updateMany({ where: { id: delivery.id }, data: { attempts, ...data } });
  const note = (kind: EntryKind, text: string): Promise<unknown> => tx.$executeRaw`
    INSERT INTO incident_entries (incident_id, at, kind, text)
    SELECT id, ${now}::timestamptz, ${kind}, ${text} FROM incidents WHERE id = ANY(${delivery.incidentIds}::uuid[])`;
  const notice =
    delivery.type === "incident.digest" ? "a digest" : `the “${delivery.type.replace("incident.", "")}” notice`;

  if (!receipt) {
    await update({ state: "skipped" });
  } else if (receipt.outcome === "delivered") {
    await update({ state: "delivered" });
    await note("delivered", `${channel.name} got ${notice}.`);
  } else if (receipt.outcome === "retry" && now.getTime() - delivery.queuedAt.getTime() < GIVE_UP_AFTER_MS) {
    await update({ nextAttemptAt: new Date(now.getTime() + backoffMs(attempts, Math.random())) });
    if (attempts === 1)
      await note("undelivered", `${channel.name} has not got ${notice} yet (${describe(receipt)}). Trying again.`);
  } else {
    await update({ state: "failed" });
    await note("undelivered", `${channel.name} did not get ${notice} (${describe(receipt)}).`);
  }
}

/** The incidents that the channel should be showing now. */
export async function loadFiring(channel: Channel): Promise<IncidentData[]> {
  const told = (await db().incident.findMany({
    where: { state: { in: ["open", "acknowledged"] }, toldSeverity: { not: null } },
  })) as Incident[];
  return told.flatMap((incident) => {
    const { toldSeverity: severity, routedSeverity } = incident;
    const isShown = severity && routedSeverity && isRouted(channel, incident, routedSeverity);
    return isShown ? [incidentData(incident, { ...headlineOf(incident), severity })] : [];
  });
}
