import type { ReactNode } from "react";
import { Ago, type Params, StatusBadge, type Tone, useNow, withParams } from "@/components/ui";
import type { Status, Verification } from "@/lib/migration/rules/judge";
import { STALE_AFTER_MS, STATUS_LABELS } from "@/lib/shared/migration-wording";

export const STATUS_TONES: Record<Status, Tone> = {
  upgrade_failed: "broken",
  unreadable: "broken",
  v1_blocked: "warning",
  upgrading: "info",
  unknown: "unknown",
  v1_unassessed: "unknown",
  v1_ready_after_stop: "info",
  v1_ready: "info",
  v2_positional: "info",
  v2_named: "info",
  empty: "unknown",
};

export const LEVEL_TONES = { failure: "broken", blocker: "warning", warning: "unknown" } as const;

const LONG_OFFSET = 200;

export const STATUSES = Object.keys(STATUS_LABELS) as Status[];

/** The fleet page, scrolled to its list. */
export function listHref(filters: Params): string {
  return `${withParams("/migrations", filters)}#checkpoints`;
}

/** Being on V2 is fine only where the move was verified, or there was none. A past status has no `verification`. */
export function MigrationStatus({
  status,
  verification,
}: {
  status: Status;
  verification?: Verification | null;
}): ReactNode {
  const label = STATUS_LABELS[status];
  if (verification === undefined || !status.startsWith("v2_"))
    return <StatusBadge tone={STATUS_TONES[status]}>{label}</StatusBadge>;
  const isFine = verification === "verified" || verification === "not_applicable";
  return <StatusBadge tone={isFine ? "fine" : "unknown"}>{isFine ? label : `${label}, unverified`}</StatusBadge>;
}

/** A status is only as good as its scan, so an old one is marked. */
export function LastScan({ at }: { at: string | null }): ReactNode {
  const isStale = useNow() - new Date(at ?? 0).getTime() > STALE_AFTER_MS;
  if (!isStale) return <Ago value={at} />;
  return (
    <StatusBadge tone="unknown">
      <Ago value={at} />
    </StatusBadge>
  );
}

export function checkpointName({ queryName, location }: { queryName: string | null; location: string }): string {
  return queryName || (location.split("/").at(-1) ?? location);
}

export function sourceLabel(key: string): string {
  return /^\d+$/.test(key) ? `Source ${key}` : key;
}

export function Offset({ value }: { value: string | null }): ReactNode {
  if (value === null) return <span className="text-muted">No offset</span>;
  const scrolling = value.length > LONG_OFFSET && { tabIndex: 0, style: { maxHeight: "6rem" } };
  return (
    <code {...scrolling} className="block overflow-y-auto text-xs wrap-anywhere">
      {value}
    </code>
  );
}
