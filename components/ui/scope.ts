"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import { useParams } from "next/navigation";
import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import type { ReplyOf } from "@/lib/http/endpoint";
import type { getClusters } from "@/lib/ingest/api";
import { ALL_DEMO_CLUSTERS } from "@/lib/shared/demo-clusters";
import { useApi } from "./use-api";

const DEFAULT_RANGE = { from: "now-24h", to: "now" };

export type Cluster = ReplyOf<typeof getClusters>["items"][number];

/** What the top bar has selected, in the form the API takes it. */
export type Scope = { cluster: string | undefined; from: string; to: string };

const scopeParsers = {
  cluster: parseAsString,
  from: parseAsString,
  to: parseAsString,
  time: parseAsInteger,
  "time.window": parseAsInteger,
};

export function useClusters(): UseQueryResult<{ items: Cluster[] }> {
  return useApi("/clusters");
}

export function useScope(): Scope {
  const [{ cluster, from, to, time, "time.window": width }] = useQueryStates(scopeParsers);
  const clusters = useClusters().data?.items ?? [];
  const hasOnlyDemo = clusters.length > 0 && clusters.every(({ demo }) => demo);
  const fallback =
    time && width
      ? { from: String(Math.floor(time - width / 2)), to: String(Math.ceil(time + width / 2)) }
      : DEFAULT_RANGE;
  return {
    cluster: cluster || (hasOnlyDemo ? ALL_DEMO_CLUSTERS : undefined),
    from: from || fallback.from,
    to: to || fallback.to,
  };
}

export function useSetScope(): (change: Partial<Record<keyof Scope, string | null>>) => void {
  const [, setScope] = useQueryStates(scopeParsers, { history: "push" });
  return (change) => void setScope(change);
}

/** Gives a function that carries the chosen cluster and time range into a link, unless the link sets its own. */
export function useScopedHref(): (href: string) => string {
  const [chosen] = useQueryStates(scopeParsers);
  return (href) => {
    const url = new URL(href, "http://relative");
    for (const [name, value] of Object.entries(chosen)) {
      if (value && !url.searchParams.has(name)) url.searchParams.set(name, String(value));
    }
    return url.pathname + url.search + url.hash;
  };
}

/** The dynamic segments of the page's path. Next hands them over still percent-encoded. */
export function useRouteParams<Name extends string>(): Record<Name, string> {
  const segments = Object.entries(useParams<Record<Name, string>>()) as [Name, string][];
  return Object.fromEntries(segments.map(([name, value]) => [name, decodeURIComponent(value)])) as Record<Name, string>;
}
