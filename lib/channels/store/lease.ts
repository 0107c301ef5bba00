import { db } from "@/lib/db/client";
import { SEND_TIMEOUT_MS } from "../send";
import { asChannel, type Channel } from "./channel";

/** Longer than any one attempt, so that a lease runs out only if its holder has died. */
export const LEASE_MS = SEND_TIMEOUT_MS + 10_000;

export interface Lease {
  id: string;
  leaseId: string;
}

const leaseEnd = (now: Date): Date => new Date(now.getTime() + LEASE_MS);

/** Takes the lease of every free channel that has something to send. */
export function claimChannels(leaseId: string, now: Date): Promise<Lease[]> {
  return db().$queryRaw`
    UPDATE channels SET lease_id = ${leaseId}::uuid, busy_until = ${leaseEnd(now)}::timestamptz
    WHERE id IN (
      SELECT id FROM channels
      WHERE enabled AND busy_until <= ${now}::timestamptz AND (next_pulse_at <= ${now}::timestamptz OR EXISTS (
        SELECT 1 FROM deliveries WHERE channel_id = channels.id AND state = 'pending' AND next_attempt_at <= ${now}::timestamptz))
      FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING id, lease_id AS "leaseId"`;
}

/** Gives the channel as it is now, or null if it was removed, turned off, or taken over by another replica. */
export async function renewLease(lease: Lease, now: Date): Promise<Channel | null> {
  const [row] = await db().channel.updateManyAndReturn({
    where: { ...lease, enabled: true },
    data: { busyUntil: leaseEnd(now) },
  });
  return row ? asChannel(row) : null;
}

export async function releaseLease(lease: Lease, pausedUntil: Date): Promise<void> {
  await db().channel.updateMany({ where: lease, data: { leaseId: null, busyUntil: pausedUntil } });
}
