"use client";

import type { ReactNode } from "react";
import { IncidentDetail } from "@/components/incidents/incident-detail";
import type { Incident } from "@/components/incidents/types";
import { Loaded, useApi, useRouteParams } from "@/components/ui";
import { encodePath } from "@/lib/shared/paths";

export default function IncidentPage(): ReactNode {
  const { id } = useRouteParams<"id">();
  const query = useApi<Incident>(encodePath`/incidents/${id}`);
  return <Loaded query={query}>{(incident) => <IncidentDetail incident={incident} />}</Loaded>;
}
