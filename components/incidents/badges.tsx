import { BellOff, BellRing, CircleCheck, type LucideIcon, UserCheck } from "lucide-react";
import type { ReactNode } from "react";
import { type Look, StatusBadge } from "@/components/ui";
import type { Incident } from "./types";

export const AREA_NAMES: Record<Incident["area"], string> = {
  shuffle: "Shuffles",
  routing: "Routing",
  migration: "Migrations",
  agent: "Sources",
};

export const SEVERITY_LOOKS: Record<Incident["severity"], Look> = {
  critical: { label: "Critical", tone: "broken" },
  warning: { label: "Warning", tone: "warning" },
};

export const STATE_LOOKS: Record<Incident["state"], { label: string; icon: LucideIcon }> = {
  open: { label: "Open", icon: BellRing },
  acknowledged: { label: "Acknowledged", icon: UserCheck },
  muted: { label: "Muted", icon: BellOff },
  resolved: { label: "Resolved", icon: CircleCheck },
};

export function SeverityBadge({ severity }: Pick<Incident, "severity">): ReactNode {
  const { label, tone } = SEVERITY_LOOKS[severity];
  return <StatusBadge tone={tone}>{label}</StatusBadge>;
}

/** A state says who has the incident, not how healthy the system is, so it takes no status colour. */
export function StateLabel({ state }: Pick<Incident, "state">): ReactNode {
  const { label, icon: Icon } = STATE_LOOKS[state];
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap">
      <Icon aria-hidden className="size-3.5 text-muted" />
      {label}
    </span>
  );
}
