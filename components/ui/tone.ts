import { CircleCheck, CircleHelp, Info, type LucideIcon, OctagonAlert, TriangleAlert } from "lucide-react";

/** Red is broken, amber a warning, green proven fine, grey cannot tell. Blue informs and judges nothing. */
export type Tone = "broken" | "warning" | "fine" | "unknown" | "info";

export const TONES: Record<Tone, { icon: LucideIcon; text: string; soft: string; mark: string }> = {
  broken: { icon: OctagonAlert, text: "text-broken", soft: "bg-broken-soft", mark: "var(--color-broken-mark)" },
  warning: { icon: TriangleAlert, text: "text-warning", soft: "bg-warning-soft", mark: "var(--color-warning-mark)" },
  fine: { icon: CircleCheck, text: "text-fine", soft: "bg-fine-soft", mark: "var(--color-fine-mark)" },
  unknown: { icon: CircleHelp, text: "text-unknown", soft: "bg-unknown-soft", mark: "var(--color-unknown-mark)" },
  info: { icon: Info, text: "text-accent", soft: "bg-accent-soft", mark: "var(--color-series-1)" },
};

/** How one state is shown. */
export type Look = { label: string; tone: Tone };
