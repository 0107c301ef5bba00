"use client";

import type { ReactNode } from "react";
import { CheckpointView } from "@/components/migration/checkpoint-view";
import { encodePath, Loaded, useApi, useRouteParams } from "@/components/ui";
import type { MigrationDetail } from "@/lib/migration/store/read/detail";

export default function CheckpointPage(): ReactNode {
  const { cluster, id } = useRouteParams<"cluster" | "id">();
  const query = useApi<MigrationDetail>(encodePath`/migrations/${cluster}/${id}`);
  return <Loaded query={query}>{(detail) => <CheckpointView detail={detail} />}</Loaded>;
}
