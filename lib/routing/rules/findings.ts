import { plural } from "@/lib/shared/counts";
import { expectedOf, expectShares, prunableOf, type Share, sumOf } from "./expectation";
import { findingsOf, parseQuery, type PruningFinding } from "./pruning";
import type { RoutedTable } from "./route";
import { isConsuming, type TableSegment } from "./segment";
import { hasTimePruner } from "./table-version";

/** Who can fix a finding: whoever runs the broker, owns the table, or wrote the query. */
export type Fault = "broker" | "table" | "query";

interface Explained {
  message: string;
  advice: string;
}

type RoutingFinding = Explained &
  (
    | { code: "REMOTE_SEGMENTS_STUCK" | "SEGMENTS_STUCK" | "MULTI_STAGE_UNPRUNED"; count: number }
    | { code: "SEGMENTS_WITHOUT_TIMES" | "SEGMENTS_WITHOUT_UNIT"; count: number; segments: string[] }
  );

export type Finding = (PruningFinding | RoutingFinding) & {
  fault: Fault;
  /** The count once the table or the filter is put right. */
  needed?: number;
};

export const MAX_NAMED_SEGMENTS = 1000;

/** Known only when the rewritten condition must hold for every row. */
function neededWith(rewrite: string, shares: Share[]): number | undefined {
  const { rewritten, now } = shares[0].plan.trace;
  const conditions = rewritten.op === "and" ? rewritten.children : [rewritten];
  const query = parseQuery(`SELECT * FROM t WHERE ${rewrite}`);
  if (!query.ok || !conditions.every((condition) => "subject" in condition)) return undefined;
  const pruned = expectShares(
    query,
    shares.map(({ table }) => table),
    now,
  );
  return "reason" in pruned ? undefined : expectedOf(pruned);
}

/** One finding for each code, however many physical tables gave it. */
export function pruningFindings(shares: Share[]): Finding[] {
  const byCode = new Map<string, PruningFinding>();
  for (const { plan, table } of shares) {
    for (const finding of findingsOf(plan, table.version.all)) {
      const first = byCode.get(finding.code);
      if (!first) byCode.set(finding.code, finding);
      else if (first.code === "ROWS_MAY_BE_MISSING" && finding.code === first.code) {
        const segments = [...first.segments, ...finding.segments].slice(0, MAX_NAMED_SEGMENTS);
        const count = first.count + finding.count;
        const message = `The broker's pruning drops ${plural(count, "segment")} that may hold matching rows.`;
        byCode.set(first.code, { ...first, count, segments, message });
      }
    }
  }
  if (byCode.size === 0) return [];
  return [...byCode.values()].map((finding) => {
    if (finding.code === "FILTER_NOT_PRUNABLE" && finding.rewrite)
      return { ...finding, fault: "query", needed: neededWith(finding.rewrite, shares) };
    if (finding.code !== "TIME_PRUNER_OFF") return { ...finding, fault: "query" };
    if (shares.length === 1) return { ...finding, fault: "table" };
    const needed = sumOf(shares, ({ plan, table }) => table.version.all.count(plan.timeWindows));
    const without = shares.filter(({ table }) => !hasTimePruner(table.version)).map(({ table }) => table.table);
    const message = `No time pruner is set on ${without.join(", ")}. With one, the query would need ${plural(needed, "segment")}.`;
    return { ...finding, needed, message, fault: "table" };
  });
}

export const TABLE_CHANGED_ADVICE =
  "Probably nothing. The next snapshot shows that the table changed by at least this much, so this opens no incident.";

export function stuckFinding(shares: Share[], excess: number, hasTableChanged: boolean): Finding {
  const remote = shares.filter(({ table }) => table.isRemote);
  if (excess <= prunableOf(remote)) {
    return {
      code: "REMOTE_SEGMENTS_STUCK",
      fault: "broker",
      count: excess,
      message: `The broker queried ${plural(excess, "extra segment")}, which fits remote segments whose time range it never learned.`,
      advice: hasTableChanged
        ? TABLE_CHANGED_ADVICE
        : "Restart this broker. Rebuilding its routing replies Success but does not reach remote clusters.",
    };
  }
  const restart = remote.length > 0 ? " Some may be remote, and only a restart clears those." : "";
  const doubt =
    excess > prunableOf(shares)
      ? "That is more than the snapshots hold, so first check that every half or member of the table is collected. "
      : "";
  return {
    code: "SEGMENTS_STUCK",
    fault: "broker",
    count: excess,
    message: `The broker queried ${plural(excess, "segment")} that it should have pruned by time.`,
    advice: hasTableChanged ? TABLE_CHANGED_ADVICE : `${doubt}Rebuild this broker's routing for the table.${restart}`,
  };
}

export function multiStageFindings(shares: Share[], observed: number): Finding[] {
  const [expected, prunable] = [expectedOf(shares), prunableOf(shares)];
  if (prunable === 0 || observed < expected + prunable) return [];
  return [
    {
      code: "MULTI_STAGE_UNPRUNED",
      fault: "query",
      count: observed - expected,
      message: `The multi-stage engine pruned nothing by time. The single-stage engine would need ${plural(expected, "segment")}.`,
      advice:
        "Run it on the single-stage engine, or put SET usePhysicalOptimizer=true; before it (Pinot 1.4 or later).",
    },
  ];
}

function named(segments: TableSegment[]): { count: number; segments: string[] } {
  return { count: segments.length, segments: segments.slice(0, MAX_NAMED_SEGMENTS).map(({ name }) => name) };
}

/** Flaws in the segments' own records, which no broker can prune around. */
export function tableFindings(tables: RoutedTable[]): Finding[] {
  const versions = tables.map(({ version }) => version).filter(hasTimePruner);
  const timeless = versions.flatMap((version) => version.timeless.list(null)).filter((each) => !isConsuming(each));
  const unitless = versions.flatMap((version) => version.unitless.list(null));
  const findings: Finding[] = [];
  if (timeless.length > 0) {
    findings.push({
      code: "SEGMENTS_WITHOUT_TIMES",
      fault: "table",
      ...named(timeless),
      message: `Every query is routed to ${plural(timeless.length, "committed segment")} with no valid time range in ZooKeeper.`,
      advice: "Build them again with the table's time column set, and upload them. A restart or rebuild will not help.",
    });
  }
  if (unitless.length > 0) {
    findings.push({
      code: "SEGMENTS_WITHOUT_UNIT",
      fault: "table",
      ...named(unitless),
      message: `Queries with an upper time bound skip ${plural(unitless.length, "segment")} whose time unit is missing or wrong, so rows may be missing.`,
      advice:
        "Upload them again, so that the controller writes segment.time.unit. Without it Pinot reads times as days.",
    });
  }
  return findings;
}
