import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { type Look, type Tone, TONES } from "./tone";

interface StatusBadgeProps {
  tone: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}

/** A state as an icon and a word, so that it never rests on colour alone. */
export function StatusBadge({ tone, icon, children }: StatusBadgeProps): ReactNode {
  const { icon: toneIcon, text, soft } = TONES[tone];
  const Icon = icon ?? toneIcon;
  return (
    <span
      className={clsx(
        "inline-flex items-center gap-1 rounded-full py-0.5 pr-2 pl-1.5 align-middle text-xs font-medium whitespace-nowrap",
        text,
        soft,
      )}
    >
      <Icon aria-hidden className="size-3.5 shrink-0" />
      {children}
    </span>
  );
}

export function Badge({ look }: { look: Look }): ReactNode {
  return <StatusBadge tone={look.tone}>{look.label}</StatusBadge>;
}

/** A neutral label, such as an engine or a cluster. */
export function Tag({ children }: { children: ReactNode }): ReactNode {
  return (
    <span className="inline-block max-w-full md:max-w-56 rounded border px-1.5 py-px align-middle text-xs font-normal text-muted">
      {children}
    </span>
  );
}

interface NoticeProps {
  tone: Tone;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

/** A sentence or two that must not be missed. */
export function Notice({ tone, title, action, children }: NoticeProps): ReactNode {
  const { icon: Icon, text, soft } = TONES[tone];
  return (
    <div className={clsx("flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg px-3.5 py-2.5", soft)}>
      <div className="flex min-w-0 grow basis-56 gap-2.5">
        <Icon aria-hidden className={clsx("mt-0.5 size-4 shrink-0", text)} />
        <div className="min-w-0">
          {title && <p className={clsx("font-semibold", text)}>{title}</p>}
          {children}
        </div>
      </div>
      {action}
    </div>
  );
}

/** Why a request failed, announced to screen readers. Renders nothing without an error. */
export function ErrorNotice({ error }: { error: Error | null }): ReactNode {
  if (!error) return null;
  return (
    <div role="alert">
      <Notice tone="broken">{error.message}</Notice>
    </div>
  );
}
