"use client";

import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { useScopedHref } from "./scope";

/** A link within the dashboard that keeps the cluster and time range. */
export function AppLink({ href, className = "link", ...props }: ComponentProps<"a"> & { href: string }): ReactNode {
  const scoped = useScopedHref();
  // Pages render per request, so prefetching would cost the server one render for every row in view.
  return <Link href={scoped(href)} prefetch={false} className={className} {...props} />;
}
