import { db } from "@/lib/db/client";
import { Problem } from "@/lib/http/problem";
import { expectedByCluster, expectedOf, expectShares, prunableOf, selectedSegments } from "../../rules/expectation";
import { type Finding, pruningFindings, tableFindings } from "../../rules/findings";
import { parseQuery } from "../../rules/pruning";
import { findStaleSnapshot, resolveRoute } from "../../rules/route";
import { buildTimeline, type Span, type Timeline } from "../../rules/timeline";
import { loadCatalog } from "../catalogs";
import { NEWEST } from "../history";

export interface WhatIf extends Span {
  cluster: string;
  sql: string;
  now?: number;
  multiCluster?: boolean;
  maxNames?: number;
}

export interface Explanation {
  expected: number;
  expectedByCluster: Record<string, number>;
  total: number;
  isExact: boolean;
  tables: { cluster: string; table: string; count: number; selected: string[] }[];
  findings: Finding[];
  timeline: Timeline;
  /** Set when the newest snapshot is too old to judge a real query by. */
  staleness: string | null;
}

export async function explain({
  cluster,
  sql,
  now = Date.now(),
  multiCluster,
  maxNames,
  ...span
}: WhatIf): Promise<Explanation> {
  const query = parseQuery(sql);
  if (!query.ok) throw new Problem(422, query.detail);
  if (query.multiStage)
    throw new Problem(422, "The multi-stage engine plans its own filter, so its routing cannot be replayed.");
  const catalog = await loadCatalog(db(), { cluster, table: query.table, time: NEWEST });
  const tables = resolveRoute(catalog, {
    cluster,
    table: query.table,
    federated: multiCluster ?? query.multiCluster ?? false,
  });
  if ("reason" in tables) throw new Problem(tables.reason === "no_snapshot" ? 404 : 422, tables.detail);
  const shares = expectShares(query, tables, now);
  if ("reason" in shares) throw new Problem(422, shares.detail);

  return {
    expected: expectedOf(shares),
    expectedByCluster: expectedByCluster(shares),
    total: expectedOf(shares) + prunableOf(shares),
    isExact: shares.every(({ isExact }) => isExact),
    tables: shares.map((share) => ({
      cluster: share.table.cluster,
      table: share.table.table,
      count: share.expected,
      selected: selectedSegments(share, maxNames)
        .map(({ name }) => name)
        .sort(),
    })),
    findings: [...pruningFindings(shares), ...tableFindings(tables)],
    timeline: buildTimeline(shares, [], span),
    staleness: findStaleSnapshot(tables, Date.now())?.detail ?? null,
  };
}
