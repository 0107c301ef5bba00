"use client";

import type { ReactNode } from "react";
import { TablePage } from "@/components/routing/table-page";
import { useRouteParams } from "@/components/ui";

export default function Page(): ReactNode {
  return <TablePage {...useRouteParams<"cluster" | "table">()} />;
}
