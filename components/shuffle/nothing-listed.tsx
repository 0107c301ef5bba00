import type { ReactNode } from "react";
import { ButtonLink, EmptyState } from "@/components/ui";
import { EXAMPLE_RECORDS } from "./examples";

export function NothingListed({ what, isFiltered }: { what: string; isFiltered: boolean }): ReactNode {
  if (isFiltered) return <EmptyState title={`No ${what} match`}>Clear a filter, or widen the time range.</EmptyState>;
  return (
    <EmptyState
      title={`No ${what} in this time range`}
      records={EXAMPLE_RECORDS}
      action={<ButtonLink href="/sources">Connect a source</ButtonLink>}
    >
      Attach the JVM agent to a Spark driver or Flink JobManager, collect their logs, or post reports yourself.
    </EmptyState>
  );
}
