import type { Look } from "@/components/ui";
import type { SourceKind } from "@/lib/sources/records";
import type { SourceState } from "@/lib/sources/store/read/sources";

export const STATES: Record<SourceState, Look> = {
  silent: { label: "Silent", tone: "warning" },
  troubled: { label: "Impaired", tone: "warning" },
  reporting: { label: "Reporting", tone: "fine" },
  finished: { label: "Signed off", tone: "info" },
};

export const KINDS: Record<SourceKind, string> = {
  jvm: "Celeborn agent",
  pinot: "Pinot collector",
  checkpoints: "Checkpoint collector",
  logs: "Log collector",
};
