"use client";

import type { ReactNode } from "react";
import { ShuffleOverview } from "@/components/shuffle/shuffle-overview";
import { Loaded, useApi, useRouteParams } from "@/components/ui";
import { encodePath } from "@/lib/shared/paths";
import type { ShuffleDetail } from "@/lib/shuffle/store/read/shuffles";

export default function ShufflePage(): ReactNode {
  const { cluster, appId, shuffleId } = useRouteParams<"cluster" | "appId" | "shuffleId">();
  const path = encodePath`/shuffles/${cluster}/${appId}/${shuffleId}`;
  const query = useApi<ShuffleDetail>(path, { findings: 0 });
  return <Loaded query={query}>{(shuffle) => <ShuffleOverview shuffle={shuffle} path={path} />}</Loaded>;
}
