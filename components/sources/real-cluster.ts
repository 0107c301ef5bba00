"use client";

import { useScope } from "@/components/ui";
import { DEMO_PREFIX } from "@/lib/shared/demo-clusters";

/** The chosen cluster, unless it is a demo one: real data must not go where removing the demo would take it along. */
export function useRealCluster(): string | undefined {
  const { cluster } = useScope();
  return cluster?.startsWith(DEMO_PREFIX) ? undefined : cluster;
}
