import type { Signal } from "@/lib/incidents/signal";
import { MINUTE_MS } from "@/lib/shared/units";
import type { Work } from "@/lib/work";
import { describe, type Receipt } from "../send";
import type { Channel } from "./channel";

/** The cluster of incidents about shufflewatch itself. */
const OWN_CLUSTER = "shufflewatch";
/** A channel that has failed this long becomes an incident, which the other channels then deliver. */
const FAILING_TOO_LONG_MS = 5 * MINUTE_MS;

function healthSignal(channel: Channel, state: Signal["state"], title: string, now: Date): Signal {
  return {
    area: "agent",
    cluster: OWN_CLUSTER,
    key: `channel ${channel.id}`,
    part: channel.id,
    subjectId: channel.id,
    state,
    severity: "warning",
    title,
    advice: "Check its receiver and its address, then press Test. Until then, nobody may be hearing of its incidents.",
    href: "/settings?tab=channels",
    time: now.getTime(),
  };
}

/** Ends the incident about a channel, if there is one. */
export function clearHealth(work: Work, channel: Channel, what: string): void {
  work.signals.push(healthSignal(channel, "cleared", `The channel ${channel.name} ${what}.`, work.now));
}

export async function recordHealth(work: Work, channel: Channel, receipt: Receipt): Promise<void> {
  const { tx, now } = work;
  const where = { id: channel.id };
  if (receipt.outcome === "delivered") {
    await tx.channel.updateMany({
      where,
      data: { lastDeliveredAt: now, failingSince: null, failures: 0, lastError: null },
    });
    if (channel.failingSince) clearHealth(work, channel, "works again");
    return;
  }
  const failingSince = channel.failingSince ?? now;
  const lastError = describe(receipt);
  const { count } = await tx.channel.updateMany({
    where,
    data: {
      failingSince,
      failures: { increment: 1 },
      lastError,
      ...(receipt.outcome === "gone" && { enabled: false }),
    },
  });
  const isLasting = receipt.outcome !== "retry" || now.getTime() - failingSince.getTime() >= FAILING_TOO_LONG_MS;
  if (count > 0 && isLasting) {
    work.signals.push(
      healthSignal(channel, "firing", `The channel ${channel.name} is not delivering (${lastError}).`, now),
    );
  }
}
