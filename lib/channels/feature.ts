import type { Feature, Gauge } from "@/lib/area";
import { db } from "@/lib/db/client";
import { channelEndpoints } from "./api";
import { finishDeliveries, startDeliveries } from "./dispatch";
import { KINDS } from "./rules/model";
import { GIVE_UP_AFTER_MS } from "./rules/retry";
import { type ChannelView, listChannels } from "./store/manage";

async function gauges(): Promise<Gauge[]> {
  const channels = await listChannels();
  const byKind = (valueOf: (channel: ChannelView) => number): Gauge["samples"] =>
    KINDS.map((kind) => ({
      labels: { kind },
      value: channels.reduce((sum, channel) => sum + (channel.kind === kind ? valueOf(channel) : 0), 0),
    }));
  return [
    { name: "channels", help: "Channels that are turned on.", samples: byKind(({ enabled }) => Number(enabled)) },
    {
      name: "channels_failing",
      help: "Channels whose last attempt failed.",
      samples: byKind(({ failingSince }) => (failingSince ? 1 : 0)),
    },
    {
      name: "notifications_pending",
      help: "Notifications waiting to be delivered.",
      samples: byKind(({ pending }) => pending),
    },
  ];
}

export const channelsFeature: Feature = {
  endpoints: channelEndpoints,
  jobs: [{ name: "deliver notifications", everyMs: 500, run: startDeliveries, finish: finishDeliveries }],
  gauges,
  // Timelines keep what was delivered, so the outbox needs nothing that is past all retrying.
  prune: () => db().$executeRaw`
    DELETE FROM deliveries WHERE id IN (
      SELECT id FROM deliveries WHERE queued_at < ${new Date(Date.now() - 2 * GIVE_UP_AFTER_MS)}::timestamptz LIMIT 5000)`,
};
