import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

/** A row that opens to show more. */
export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactNode {
  return (
    <details className="group/disclosure">
      <summary className="flex list-none gap-2 py-2.5 hover:text-accent">
        <ChevronRight aria-hidden className="mt-0.5 size-4 shrink-0 text-muted group-open/disclosure:rotate-90" />
        <span className="flex min-w-0 flex-wrap items-baseline gap-x-3">{summary}</span>
      </summary>
      <div className="space-y-3 px-4 pb-4">{children}</div>
    </details>
  );
}
