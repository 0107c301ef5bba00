import type { ReactNode } from "react";
import { CodeBlock, FindingCard, formatCount, plural } from "@/components/ui";
import type { Finding } from "@/lib/routing/rules/findings";
import { FAULTS, FINDINGS } from "./looks";

interface SegmentNamesProps {
  names: string[];
  /** How many there are, when `names` holds only the first. */
  count: number;
  noun?: string;
}

export function SegmentNames({ names, count, noun = "segment" }: SegmentNamesProps): ReactNode {
  if (names.length === 0) return null;
  return (
    <details className="space-y-2">
      <summary className="link w-fit cursor-pointer">Show {plural(count, noun)}</summary>
      <CodeBlock
        code={names.join("\n")}
        label={count > names.length ? `The first ${formatCount(names.length)}` : undefined}
      />
    </details>
  );
}

export function Findings({ findings }: { findings: Finding[] }): ReactNode {
  return findings.map((finding) => (
    <FindingCard
      key={finding.code}
      tone={FINDINGS[finding.code].tone}
      title={finding.message}
      where={FAULTS[finding.fault]}
      advice={finding.advice}
      runbook={{ area: "routing", code: finding.code }}
    >
      {"rewrite" in finding && finding.rewrite && (
        <CodeBlock
          label={
            finding.needed === undefined
              ? "A filter that prunes"
              : `A filter that prunes, to ${plural(finding.needed, "segment")}`
          }
          code={finding.rewrite}
        />
      )}
      {"segments" in finding && <SegmentNames names={finding.segments} count={finding.count} />}
    </FindingCard>
  ));
}
