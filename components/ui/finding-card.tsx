import clsx from "clsx";
import { BookOpen } from "lucide-react";
import type { ReactNode } from "react";
import { AppLink } from "./app-link";
import { TONES, type Tone } from "./tone";

interface FindingCardProps {
  tone: Tone;
  /** What is wrong, in a sentence. */
  title: ReactNode;
  where?: ReactNode;
  /** What to do next. */
  advice?: ReactNode;
  /** Links to the `## CODE` section of docs/runbook/<area>.md. */
  runbook?: { area: string; code: string };
  /** The evidence: a Comparison, a CodeBlock, a list. */
  children?: ReactNode;
}

export function FindingCard({ tone, title, where, advice, runbook, children }: FindingCardProps): ReactNode {
  const { icon: Icon, text, mark } = TONES[tone];
  return (
    <article
      className="min-w-0 space-y-3 rounded-lg border border-l-3 bg-surface p-4"
      style={{ borderLeftColor: mark }}
    >
      <div className="flex gap-2.5">
        <Icon aria-hidden className={clsx("mt-0.5 size-4 shrink-0", text)} />
        <div className="min-w-0">
          <p className="font-semibold">{title}</p>
          {where && <div className="mt-0.5 text-muted">{where}</div>}
        </div>
      </div>
      <div className="space-y-3 empty:hidden sm:pl-6.5">
        {children}
        {advice && (
          <div className="max-w-3xl">
            <p className="mb-0.5 text-xs font-medium text-muted">What to do</p>
            {advice}
          </div>
        )}
        {runbook && (
          <AppLink
            href={`/runbook/${runbook.area}#${runbook.code}`}
            className="link inline-flex items-center gap-1.5 text-xs"
          >
            <BookOpen aria-hidden className="size-3.5 shrink-0" />
            Runbook: {runbook.code}
          </AppLink>
        )}
      </div>
    </article>
  );
}
