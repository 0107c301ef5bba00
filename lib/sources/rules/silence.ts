import type { Signal } from "@/lib/incidents/signal";

const MISSED_BEATS = 3;
const GRACE_MS = 30_000;

/** How long a collector may go unheard. */
export function allowedSilenceMs(intervalSeconds: number): number {
  return MISSED_BEATS * intervalSeconds * 1000 + GRACE_MS;
}

export interface NamedSource {
  id: string;
  cluster: string;
  name: string;
  kind: string;
}

const COLLECTOR_NAMES: Record<string, string> = {
  logs: "log collector",
  pinot: "Pinot collector",
  checkpoints: "checkpoint collector",
};

export function silenceSignal({ id, cluster, name, kind }: NamedSource, state: Signal["state"], now: Date): Signal {
  // Each application has its own agent, and one lost network silences them all, so they share an incident.
  const isAgent = kind === "jvm";
  return {
    area: "agent",
    cluster,
    key: isAgent ? "silent agents" : `silent collector ${id}`,
    part: id,
    state,
    severity: "warning",
    title: isAgent
      ? `The Celeborn agent in ${name} went silent without signing off`
      : `The ${COLLECTOR_NAMES[kind]} "${name}" went silent without signing off`,
    advice: isAgent
      ? "If the application was killed, retire its agent on the Sources page. If it still runs, its shuffles are going unchecked: look for shufflewatch lines in the driver's log."
      : "What it watched is going unchecked. Start it again and read its last output, or retire it on the Sources page if it is gone for good.",
    href: `/sources?${new URLSearchParams({ cluster, search: name })}`,
    subjectId: id,
    time: now.getTime(),
  };
}
