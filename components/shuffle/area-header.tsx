import type { ReactNode } from "react";
import { AppLink, PageHeader } from "@/components/ui";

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
