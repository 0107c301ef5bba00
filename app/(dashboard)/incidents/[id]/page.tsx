"use client";

import type { ReactNode } from "react";
import { IncidentDetail } from "@/components/incidents/incident-detail";
import type { Incident } from "@/components/incidents/types";
import { encodePath, Loaded, useApi, useRouteParams } from "@/components/ui";

export default function IncidentPage(): ReactNode {
  const { id } = useRouteParams<"id">();
  const query = useApi<Incident>(encodePath`/incidents/${id}`);
  return <Loaded query={query}>{(incident) => <IncidentDetail incident={incident} />}</Loaded>;
}
