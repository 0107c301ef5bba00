import { BLOCK_SIZE } from "./block";
import { type Fault, findingsOf } from "./fault";
import type { Finding } from "./findings";
import { isNeverRead } from "./partition-flags";
import { type Derived, shownLife } from "./shuffle";
import { type Explanation, explainFinding } from "./wording";

export function isMapShuffle({ partitionType, labels }: Derived): boolean {
  return (partitionType ?? labels.partitionType ?? (labels.engine === "flink" ? "MAP" : "REDUCE")) === "MAP";
}

/** The flags of some blocks, ascending by block. */
export type BlockFlags = { block: number; flags: Uint8Array };

function* neverRead(derived: Derived, blocks: BlockFlags[]): Generator<Finding> {
  if (!shownLife(derived).expired) return;
  for (const { block, flags } of blocks) {
    for (let offset = 0; offset < flags.length; offset++) {
      if (isNeverRead(flags[offset])) yield { code: "NEVER_READ", partitionId: block * BLOCK_SIZE + offset };
    }
  }
}

/** A shuffle's first findings, each once: those of its faults, then its unread partitions. */
export function listFindings(
  derived: Derived,
  faults: Fault[],
  blocks: BlockFlags[],
  limit: number,
): { findings: (Finding & Explanation)[]; hasMore: boolean } {
  const distinct = new Map(faults.flatMap(findingsOf).map((finding) => [JSON.stringify(finding), finding]));
  const findings = [...distinct.values()];
  for (const finding of neverRead(derived, blocks)) {
    if (findings.push(finding) > limit) break;
  }
  return {
    findings: findings
      .slice(0, limit)
      .map((finding) => ({ ...finding, ...explainFinding(finding, isMapShuffle(derived)) })),
    hasMore: findings.length > limit,
  };
}
