"use client";

import type { ReactNode } from "react";
import { CheckpointView } from "@/components/migration/checkpoint-view";
import { Loaded, useApi, useRouteParams } from "@/components/ui";
import type { MigrationDetail } from "@/lib/migration/store/read/detail";
import { checkpointPath } from "@/lib/shared/paths";

export default function CheckpointPage(): ReactNode {
  const { cluster, id } = useRouteParams<"cluster" | "id">();
  const query = useApi<MigrationDetail>(checkpointPath({ cluster, id }));
  return <Loaded query={query}>{(detail) => <CheckpointView detail={detail} />}</Loaded>;
}
