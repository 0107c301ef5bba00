import type { ReactNode } from "react";
import { AppLink, ButtonLink, EmptyState, PageHeader } from "@/components/ui";

const PAGES = {
  Shuffles: { href: "/shuffles", description: "What Celeborn's mappers wrote, compared with what its readers got." },
  Applications: {
    href: "/shuffles/applications",
    description: "Whether each job's output can be trusted, and how much of it was checked.",
  },
  Failures: {
    href: "/shuffles/failures",
    description: "Each failed or damaged read once, however often it was retried or logged.",
  },
};

export function AreaHeader({ page }: { page: keyof typeof PAGES }): ReactNode {
  return (
    <>
      <PageHeader title={page} description={PAGES[page].description} />
      <nav aria-label="Shuffle lists" className="flex border-b">
        {Object.entries(PAGES).map(([name, { href }]) => (
          <AppLink
            key={name}
            href={href}
            aria-current={name === page ? "page" : undefined}
            className="border-b-2 border-transparent px-3 py-2 font-medium text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
          >
            {name}
          </AppLink>
        ))}
      </nav>
    </>
  );
}

const KEY = { appId: "app-1", shuffleId: 0 };
const EXAMPLE = [
  {
    type: "shuffle.mapper",
    ...KEY,
    mapId: 0,
    attemptId: 0,
    numMappers: 1,
    numPartitions: 1,
    crc32PerPartition: [7],
    bytesWrittenPerPartition: [100],
  },
  { type: "shuffle.reader", ...KEY, partitionId: 0, crc32: 7, bytesWritten: 100 },
];

export function NothingListed({ what, isFiltered }: { what: string; isFiltered: boolean }): ReactNode {
  if (isFiltered) return <EmptyState title={`No ${what} match`}>Clear a filter, or widen the time range.</EmptyState>;
  return (
    <EmptyState
      title={`No ${what} in this time range`}
      records={EXAMPLE}
      action={<ButtonLink href="/sources">Connect a source</ButtonLink>}
    >
      Attach the JVM agent to a Spark driver or Flink JobManager, collect their logs, or post reports yourself.
    </EmptyState>
  );
}
