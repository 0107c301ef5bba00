import type { ReactNode } from "react";
import { Card, CodeBlock, Notice, StatusBadge, type Tone } from "@/components/ui";
import type { Blocker, OnRestart } from "@/lib/migration/rules/readiness";
import type { MigrationDetail } from "@/lib/migration/store/read/detail";
import { CHECKS, ON_RESTART } from "@/lib/shared/migration-wording";
import { sourceLabel } from "./looks";

const RESTART_TONES: Record<OnRestart, Tone> = {
  fails: "broken",
  unknown: "unknown",
  continues_v1: "info",
  skips_upgrade: "warning",
  upgrades_named: "fine",
  upgrades_positional: "fine",
};

function outcomeOf(
  code: Blocker,
  { blockers, gaps, mode, running, plan }: MigrationDetail,
): { tone: Tone; word: string } {
  if (blockers.includes(code)) return { tone: "warning", word: "No" };
  const isOpen: Partial<Record<Blocker, boolean>> = {
    ENGINE_CANNOT_UPGRADE: gaps.includes("ENGINE_UNDECLARED"),
    UNSUPPORTED_MODE: mode === null,
    SOURCE_ORDER_CHANGED: !plan?.sourcePaths,
    UNCOMMITTED_BATCH: running,
  };
  return isOpen[code] ? { tone: "unknown", word: "Unknown" } : { tone: "fine", word: "Yes" };
}

export function Checklist({ detail }: { detail: MigrationDetail }): ReactNode {
  const { onRestart, running } = detail;
  return (
    <Card title="Checklist" description="For the declared next start">
      {onRestart && (
        <Notice tone={RESTART_TONES[onRestart]} title="On restart">
          {ON_RESTART[onRestart]}
          {running && " The query is running: check again once it has stopped."}
        </Notice>
      )}
      <ul aria-label="Checklist" className="grid gap-x-10 gap-y-2 lg:grid-cols-2">
        {(Object.keys(CHECKS) as Blocker[]).map((code) => {
          const { tone, word } = outcomeOf(code, detail);
          return (
            <li key={code} className="flex items-start justify-between gap-3">
              {CHECKS[code]} <StatusBadge tone={tone}>{word}</StatusBadge>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}

export function FreshStart({ detail: { sources, running, facts } }: { detail: MigrationDetail }): ReactNode {
  return (
    <Card
      title="Starting a new V2 checkpoint instead"
      description="Needs Spark 4.2 or later and a new location. The query gets a new id."
    >
      {facts?.stateful && (
        <Notice tone="warning">This query keeps state, and a new checkpoint starts with none.</Notice>
      )}
      {running && (
        <Notice tone="info">
          The query is running. Stop it and wait for the next scan before you copy these offsets.
        </Notice>
      )}
      {sources.map(({ key, reads, freshStart: { option, note } }) => (
        <div key={key} className="space-y-1.5">
          <p className="wrap-anywhere">
            <span className="font-medium">{sourceLabel(key)}</span>
            {reads && ` (${reads})`}. {note}
          </p>
          {option && <CodeBlock label={`Reader option ${option.name}`} code={option.value} />}
        </div>
      ))}
    </Card>
  );
}
