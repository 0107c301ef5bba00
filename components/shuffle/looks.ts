import { formatSize, type Look, NO_VALUE } from "@/components/ui";
import type { Outcome } from "@/lib/shuffle/rules/story";
import type { Status, Verdict } from "@/lib/shuffle/rules/verdicts";
import type { ApplicationView } from "@/lib/shuffle/views/application";
import type { FailureView } from "@/lib/shuffle/views/failure";

export const STATUS_LOOKS: Record<Status, Look> = {
  mismatch: { label: "Damaged", tone: "broken" },
  failed: { label: "Failed read", tone: "warning" },
  incomplete: { label: "Records missing", tone: "unknown" },
  unchecked: { label: "Check off", tone: "unknown" },
  verified: { label: "Verified", tone: "fine" },
  unverified: { label: "Not verified", tone: "unknown" },
};

export const OUTCOME_LOOKS: Record<Outcome, Look> = {
  suspect: { label: "Output suspect", tone: "broken" },
  possibly_suspect: { label: "Output may be suspect", tone: "broken" },
  failed: { label: "Failed", tone: "broken" },
  rerun: { label: "Rerun cleanly", tone: "warning" },
  false_alarm: { label: "False alarm", tone: "info" },
  none: { label: "No failure seen", tone: "unknown" },
};

export const VERDICT_LOOKS: Record<Verdict, Look> = {
  match: { label: "Match", tone: "fine" },
  mismatch: { label: "Mismatch", tone: "broken" },
  pending: { label: "Pending", tone: "unknown" },
  waiting: { label: "Waiting", tone: "unknown" },
  unchecked: { label: "Not checked", tone: "unknown" },
  conflict: { label: "Conflict", tone: "warning" },
  invalid: { label: "Refused", tone: "warning" },
  no_metadata: { label: "No totals", tone: "warning" },
  failed: { label: "Failed", tone: "warning" },
};

export const KIND_LOOKS: Record<FailureView["kind"], Look> = {
  damaged: { label: "Damaged", tone: "broken" },
  refused: { label: "Failed read", tone: "warning" },
  blamed: { label: "Wrongly blamed", tone: "info" },
  false_alarm: { label: "False alarm", tone: "info" },
};

type Bytes = { bytesWritten: string | number; bytesVerified: string | number };

export function isAllVerified({
  story,
  checkEnabled,
  incomplete,
  bytesWritten,
  bytesVerified,
}: ApplicationView): boolean {
  const isClean = story.outcome === "none" && checkEnabled !== false && incomplete === 0;
  return isClean && bytesWritten !== "0" && bytesVerified === bytesWritten;
}

/** Rounded down, so that only all of it shows as 100%. */
export function formatCoverage({ bytesWritten, bytesVerified }: Bytes): string {
  const written = Number(bytesWritten);
  return written > 0 ? `${Math.floor((1000 * Number(bytesVerified)) / written) / 10}%` : NO_VALUE;
}

/** With the check off, or with only logs, sizes are unknown rather than zero. */
export function formatWritten({ bytesWritten }: Bytes): string {
  return Number(bytesWritten) === 0 ? NO_VALUE : formatSize(bytesWritten);
}
