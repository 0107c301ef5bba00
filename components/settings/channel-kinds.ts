import type { getChannels } from "@/lib/channels/api";
import type { ReplyOf } from "@/lib/http/endpoint";

export type ChannelPage = ReplyOf<typeof getChannels>;
export type Channel = ChannelPage["items"][number];

export const CHANNEL_KINDS: Record<Channel["kind"], { label: string; urlHint: string; carriesWatchdog?: true }> = {
  slack: { label: "Slack", urlHint: "The address of an incoming webhook." },
  pagerduty: { label: "PagerDuty", urlHint: "Only for a region or proxy other than events.pagerduty.com." },
  alertmanager: { label: "Alertmanager", urlHint: "Such as http://alertmanager:9093.", carriesWatchdog: true },
  webhook: { label: "Webhook", urlHint: "It receives signed Standard Webhooks.", carriesWatchdog: true },
};
