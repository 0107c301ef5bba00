"use client";

import type { ReactNode } from "react";
import { AppLink, Notice, useApi, useScope } from "@/components/ui";
import type { getChannels } from "@/lib/channels/api";
import type { ReplyOf } from "@/lib/http/endpoint";
import { isDemoCluster } from "@/lib/shared/demo-clusters";

export function NoChannelNotice(): ReactNode {
  const { cluster = "" } = useScope();
  const channels = useApi<ReplyOf<typeof getChannels>>("/channels", { limit: 1000 }).data?.items;
  if (!channels || channels.some(({ enabled }) => enabled) || isDemoCluster(cluster)) return null;
  return (
    <Notice tone="info" action={<AppLink href="/settings">Add a channel</AppLink>}>
      Incidents reach nobody who is not looking at this page.
    </Notice>
  );
}
