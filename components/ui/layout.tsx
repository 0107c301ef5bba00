import clsx from "clsx";
import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { AppLink } from "./app-link";
import { TONES, type Tone } from "./tone";

interface PageHeaderProps {
  title: string;
  badge?: ReactNode;
  description?: ReactNode;
  back?: { href: string; label: string };
  actions?: ReactNode;
}

/** Opens every page, and names the browser tab. */
export function PageHeader({ title, badge, description, back, actions }: PageHeaderProps): ReactNode {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3 pb-1">
      <title>{`${title} · shufflewatch`}</title>
      <div className="min-w-0 grow basis-80">
        {back && (
          <AppLink href={back.href} className="mb-1.5 -ml-1 inline-flex items-center text-muted hover:text-ink">
            <ChevronLeft aria-hidden className="size-4 shrink-0" />
            <span className="line-clamp-1 wrap-anywhere">{back.label}</span>
          </AppLink>
        )}
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <h1 className="line-clamp-6 min-w-0 text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {badge}
        </div>
        {description && <div className="mt-1 max-w-3xl text-muted">{description}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** For placing the card in a grid. */
  className?: string;
  children: ReactNode;
}

export function Card({ title, description, actions, className, children }: CardProps): ReactNode {
  return (
    <section className={clsx("card min-w-0 space-y-4 rounded-xl border bg-surface p-4 shadow-xs", className)}>
      {title && (
        <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
          <div className="min-w-0 grow basis-48">
            <h2 className="font-semibold">{title}</h2>
            {description && <div className="mt-0.5 text-xs text-muted">{description}</div>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

export function StatRow({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-3 md:auto-cols-fr md:grid-flow-col md:grid-cols-none md:gap-4">{children}</div>
  );
}

export interface StatProps {
  label: string;
  value: ReactNode;
  hint?: ReactNode;
  tone?: Tone;
  href?: string;
}

export function Stat({ label, value, hint, tone, href }: StatProps): ReactNode {
  const look = tone && TONES[tone];
  const box = "min-w-0 rounded-xl border bg-surface px-4 py-3 shadow-xs";
  const content = (
    <>
      <div className="text-xs font-medium text-muted">{label}</div>
      <div
        className={clsx("mt-1 flex items-center gap-1.5 text-lg lg:text-xl font-semibold tracking-tight", look?.text)}
      >
        {look && <look.icon aria-hidden className="size-4.5 shrink-0" />}
        <span className="min-w-0">{value}</span>
      </div>
      {hint && <div className="mt-0.5 text-xs text-muted">{hint}</div>}
    </>
  );
  if (!href) return <div className={box}>{content}</div>;
  return (
    <AppLink href={href} className={clsx(box, "block hover:border-line-strong")}>
      {content}
    </AppLink>
  );
}

/** Labelled values. One whose value is null or undefined is left out. */
export function Facts({ items }: { items: Record<string, ReactNode> }): ReactNode {
  const given = Object.entries(items).filter(([, value]) => value !== null && value !== undefined);
  return (
    <dl className="grid grid-cols-[repeat(auto-fill,minmax(min(45%,12rem),1fr))] gap-x-6 gap-y-3">
      {given.map(([label, value]) => (
        <div key={label} className="min-w-0">
          <dt className="text-xs text-muted">{label}</dt>
          <dd className="mt-0.5 wrap-anywhere">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
