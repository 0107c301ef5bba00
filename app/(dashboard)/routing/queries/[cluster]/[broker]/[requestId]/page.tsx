"use client";

import type { ReactNode } from "react";
import { QueryPage } from "@/components/routing/query-page";
import { useRouteParams } from "@/components/ui";

export default function Page(): ReactNode {
  return <QueryPage {...useRouteParams<"cluster" | "broker" | "requestId">()} />;
}
