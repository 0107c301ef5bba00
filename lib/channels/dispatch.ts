import { randomUUID } from "node:crypto";
import { db } from "@/lib/db/client";
import { log } from "@/lib/log";
import { countAttempt } from "@/lib/metrics/instruments";
import { settings } from "@/lib/settings";
import { runWork } from "@/lib/work";
import { PULSE_INTERVAL_MS } from "./formats/alertmanager";
import type { Message } from "./rules/model";
import { nextStep } from "./rules/queue";
import { pauseMs } from "./rules/retry";
import { type Receipt, send } from "./send";
import type { Channel } from "./store/channel";
import { recordHealth } from "./store/health";
import { claimChannels, type Lease, releaseLease, renewLease } from "./store/lease";
import { type Delivery, fold, loadFiring, loadMessage, loadQueue, loadTraffic, recordAttempt } from "./store/outbox";

/** A channel gives up its lease after this long, so that shutting down never waits for a whole backlog. */
const TURN_MS = 3000;

const underWay = new Set<Promise<void>>();

/** Starts sending on each channel that has something due. It does not wait, so a slow receiver delays no other. */
export async function startDeliveries(): Promise<void> {
  for (const lease of await claimChannels(randomUUID(), new Date())) {
    const turn: Promise<void> = takeTurn(lease)
      .catch((error: Error) => log.warn({ channel: lease.id, cause: error.message }, "a delivery was cut short"))
      .finally(() => underWay.delete(turn));
    underWay.add(turn);
  }
}

export async function finishDeliveries(): Promise<void> {
  await Promise.all(underWay);
}

async function takeTurn(lease: Lease): Promise<void> {
  const turnEnd = Date.now() + TURN_MS;
  let pause: number | null = 0;
  while (pause === 0 && Date.now() < turnEnd) {
    const channel = await renewLease(lease, new Date());
    pause = channel && (await advance(channel, new Date()));
  }
  await releaseLease(lease, new Date(Date.now() + (pause ?? 0)));
}

/** Does the channel's next piece of work. Gives the pause that must follow, or null if there was none to do. */
async function advance(channel: Channel, now: Date): Promise<number | null> {
  if (channel.nextPulseAt && channel.nextPulseAt <= now) return pulse(channel, now);
  const queue = await loadQueue(channel.id);
  const step = queue.length > 0 ? nextStep(channel.kind, queue, await loadTraffic(channel.id, now), now) : null;
  if (!step) return null;
  if ("send" in step) {
    const message = await loadMessage(step.send.id);
    return message ? attempt(channel, message, step.send) : null;
  }
  await fold(channel.id, step.fold, now);
  return 0;
}

/** A pulse is not queued: one that is late would say that the server was alive when it was not. */
async function pulse(channel: Channel, now: Date): Promise<number> {
  const firing = channel.kind === "alertmanager" ? await loadFiring(channel) : [];
  await db().channel.updateMany({
    where: { id: channel.id, nextPulseAt: channel.nextPulseAt },
    data: { nextPulseAt: new Date(now.getTime() + PULSE_INTERVAL_MS) },
  });
  return attempt(channel, { type: "watchdog.ping", timestamp: now.toISOString(), watchdog: channel.watchdog, firing });
}

async function attempt(channel: Channel, message: Message, delivery?: Delivery): Promise<number> {
  const receipt = await sendNow(channel, message, delivery?.id);
  await runWork(async (work) => {
    if (receipt) await recordHealth(work, channel, receipt);
    if (delivery) await recordAttempt(work.tx, channel, delivery, receipt, work.now);
  });
  if (!receipt) return 0;
  const isDelivered = receipt.outcome === "delivered";
  countAttempt(isDelivered ? "delivered" : "failed");
  if (!isDelivered)
    log.warn(
      { channel: channel.name, event: message.type, status: receipt.status },
      "a notification was not delivered",
    );
  return pauseMs(channel.kind, receipt, channel.failures);
}

export function sendNow(
  channel: Channel,
  message: Message,
  deliveryId: string = randomUUID(),
): Promise<Receipt | null> {
  return send(channel, message, { deliveryId, publicUrl: settings().publicUrl, now: new Date() });
}
