import { type Share, expectShares, expectedOf, prunableOf, sumOf, unknownFrom } from "./expectation";
import { type Finding, multiStageFindings, pruningFindings, stuckFinding } from "./findings";
import type { ParsedQuery, Refusal } from "./pruning";
import { type Catalog, type Snapshot, type Unknown, findStaleSnapshot, logicalTableOf, resolveRoute } from "./route";
import { isConsuming } from "./segment";
import type { TableVersion } from "./table-version";

export const VERDICTS = ["ok", "inflated", "short", "unknown"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** How far the broker's `now()` may be from a report's time. */
const CLOCK_DOUBT_MS = 5000;

/** So many commits of each partition between two snapshots are unusual, but happen while a table catches up. */
const BURST_COMMITS = 4;

export interface QueryReport {
  cluster: string;
  time: number;
  numSegmentsQueried: number;
  numSegmentsUnavailable?: number;
  timeMs?: number;
  engine?: "singleStage" | "multiStage";
  multiCluster?: boolean;
  partial?: boolean;
  sqlTruncated?: boolean;
  rowFiltersApplied?: boolean;
}

export interface Comparison {
  verdict: Exclude<Verdict, "unknown">;
  federated: boolean;
  findings: Finding[];
  shares: Share[];
  expected: number;
  /** Segments that the broker selected, less those expected. */
  excess: number;
  slack: number;
  /** The counts differ by no more than commits could explain, so the next snapshot decides. */
  isClose: boolean;
  /** Every table's next snapshot has arrived. */
  isSettled: boolean;
  /** A broker fault would show as a difference: nothing else can have lowered the count. */
  isExact: boolean;
  /** An upload, a deletion, a moved time boundary, a burst of commits or a new half could explain a wrong count. */
  mayBeChange: boolean;
  /** One did: the count is that of the next snapshot, or lies between the two. The verdict stands, but pages nobody. */
  nextSnapshot: "fits" | "spans" | null;
}

export interface Undecided extends Unknown {
  verdict: "unknown";
  federated: boolean;
  findings: Finding[];
}

export type Judgement = Comparison | Undecided;

const consumingNames = new WeakMap<TableVersion, string[]>();

export function consumingOf(version: TableVersion): string[] {
  let names = consumingNames.get(version);
  if (!names) {
    names = version.timeless.list(null).flatMap((segment) => (isConsuming(segment) ? segment.name : []));
    consumingNames.set(version, names);
  }
  return names;
}

/** Each consuming segment may have committed since the snapshot. The next snapshot shows how many did. */
function possibleCommits({ version, nextVersion }: Snapshot): number {
  const consuming = consumingOf(version);
  if (!nextVersion) return consuming.length;
  const committed = consuming.filter((name) => !isConsuming(nextVersion.timeless.get(name) ?? { status: undefined }));
  return Math.max(committed.length, nextVersion.all.size - version.all.size);
}

/** How much the count moves if the broker's clock was a little off. */
function clockDoubt(query: ParsedQuery, shares: Share[], now: number): number {
  if (!shares.some(({ plan }) => plan.usesClock)) return 0;
  const tables = shares.map(({ table }) => table);
  const shifted = [now - CLOCK_DOUBT_MS, now + CLOCK_DOUBT_MS].map((time) => expectShares(query, tables, time));
  return Math.max(...shifted.map((each) => ("reason" in each ? 0 : Math.abs(expectedOf(each) - expectedOf(shares)))));
}

function fitOfNext(next: Share[] | Unknown, expected: number, excess: number): Comparison["nextSnapshot"] {
  if ("reason" in next) return null;
  const share = excess / (expectedOf(next) - expected);
  return share === 1 ? "fits" : share > 0 && share < 1 ? "spans" : null;
}

function undecided(unknown: Unknown, federated: boolean, findings: Finding[] = []): Undecided {
  return { verdict: "unknown", ...unknown, federated, findings };
}

function compare(report: QueryReport, query: ParsedQuery, catalog: Catalog, federated: boolean): Judgement {
  const request = { cluster: report.cluster, table: query.table, federated };
  const tables = resolveRoute(catalog, request);
  if ("reason" in tables) return undecided(tables, federated);
  const now = report.time - (report.timeMs ?? 0);
  const shares = findStaleSnapshot(tables, report.time) ?? expectShares(query, tables, now);
  if ("reason" in shares) return undecided(shares, federated);

  const expected = expectedOf(shares);
  const excess = report.numSegmentsQueried + (report.numSegmentsUnavailable ?? 0) - expected;
  const consuming = sumOf(tables, ({ version }) => consumingOf(version).length);
  const isClose = excess !== 0 && Math.abs(excess) <= consuming;
  const slack = isClose
    ? Math.min(consuming, sumOf(tables, possibleCommits) + clockDoubt(query, shares, now))
    : consuming;
  const isExact = !report.partial && shares.every((share) => share.isExact);
  const verdict = excess > slack ? "inflated" : -excess > slack && isExact ? "short" : "ok";
  const mayBeChange =
    verdict !== "ok" &&
    (excess <= BURST_COMMITS * consuming ||
      excess > prunableOf(shares) ||
      tables.some(({ type }) => type === "OFFLINE"));
  const next = mayBeChange && catalog.following && resolveRoute(catalog.following, request);
  const nextSnapshot = next && !("reason" in next) ? fitOfNext(expectShares(query, next, now), expected, excess) : null;
  const findings = pruningFindings(shares);
  if (verdict === "inflated") findings.unshift(stuckFinding(shares, excess, nextSnapshot !== null));
  const isSettled = tables.every(({ nextVersion }) => nextVersion !== null);
  return {
    verdict,
    federated,
    findings,
    shares,
    expected,
    excess,
    slack,
    isClose,
    isSettled,
    isExact,
    mayBeChange,
    nextSnapshot,
  };
}

/** The option can be sent outside the SQL, where no log shows it, so a federated query can look local. */
function compareUnstated(report: QueryReport, query: ParsedQuery, catalog: Catalog): Judgement {
  const local = compare(report, query, catalog, false);
  if (local.verdict !== "inflated") return local;
  if (!logicalTableOf(catalog, report.cluster, query.table)?.remoteClusters.length) return local;

  const federated = compare(report, query, catalog, true);
  if (federated.verdict === "unknown") return { ...federated, federated: false };
  if (federated.verdict === "ok") {
    const detail = `Nothing says whether the query was federated. It fits the ${federated.expected} segments of all clusters, not the ${local.expected} local ones.`;
    return undecided({ reason: "route_unstated", detail }, false);
  }
  const exceedsLocalCluster = local.excess > prunableOf(local.shares) + local.slack;
  return exceedsLocalCluster ? federated : local;
}

/** Compares a query's `numSegmentsQueried` with what a healthy broker would have routed at that moment. */
export function judgeQuery(report: QueryReport, query: ParsedQuery | Refusal, catalog: Catalog): Judgement {
  const stated = report.multiCluster ?? (query.ok ? query.multiCluster : undefined);
  const federated = stated ?? false;
  if (report.engine === "multiStage" || (report.engine === undefined && query.multiStage)) {
    const asSingleStage = query.ok && !report.sqlTruncated ? compare(report, query, catalog, federated) : null;
    const shares = asSingleStage && asSingleStage.verdict !== "unknown" ? asSingleStage.shares : [];
    const detail = "The multi-stage engine plans its own filter, so its count cannot be replayed.";
    return undecided(
      { reason: "multi_stage", detail },
      federated,
      multiStageFindings(shares, report.numSegmentsQueried),
    );
  }
  if (report.sqlTruncated) {
    return undecided({ reason: "unreadable_sql", detail: "The broker's log cut the SQL short." }, federated);
  }
  // Pinot ran this query, so text that it would reject is not the text that it ran.
  if (!query.ok)
    return undecided(unknownFrom(query.kind === "rejected" ? { ...query, kind: "unreadable" } : query), federated);
  if (report.rowFiltersApplied) {
    const detail = "Row-level security added filters that the SQL does not show.";
    return undecided({ reason: "not_replayable", detail }, federated);
  }
  return stated === undefined ? compareUnstated(report, query, catalog) : compare(report, query, catalog, stated);
}

/** Segments queried in vain, whether the broker, the table, the filter or the engine is at fault. */
export function wastedSegments(judgement: Judgement): number {
  const { findings } = judgement;
  const excess = sumOf(findings, (finding) => ("count" in finding && !("segments" in finding) ? finding.count : 0));
  if (judgement.verdict === "unknown") return excess;
  const { expected } = judgement;
  return excess + expected - findings.reduce((least, { needed = least }) => Math.min(least, needed), expected);
}
