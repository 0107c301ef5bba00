"use client";

import type { ReactNode } from "react";
import { ApplicationOverview } from "@/components/shuffle/application-overview";
import { Loaded, useApi, useFilters, useRouteParams } from "@/components/ui";
import { applicationPath } from "@/lib/shared/paths";
import type { ApplicationView } from "@/lib/shuffle/views/application";

export default function ApplicationPage(): ReactNode {
  const [{ jobId }] = useFilters({ jobId: "" });
  const query = useApi<ApplicationView>(applicationPath({ ...useRouteParams<"cluster" | "appId">(), jobId }));
  return <Loaded query={query}>{(application) => <ApplicationOverview application={application} />}</Loaded>;
}
