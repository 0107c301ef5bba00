import { type ParsedQuery, type Plan, type Refusal, planQuery } from "./pruning";
import type { RoutedTable, Unknown, UnknownReason } from "./route";
import { type TableSegment, isEmpty } from "./segment";

/** What a healthy broker would route to one physical table. */
export interface Share {
  table: RoutedTable;
  plan: Plan;
  expected: number;
  /** False when `expected` is only an upper bound. */
  isExact: boolean;
}

const REFUSAL_REASONS: Record<Refusal["kind"], UnknownReason> = {
  rejected: "pinot_refuses",
  unreadable: "unreadable_sql",
  unknowable: "not_replayable",
};

export function unknownFrom({ kind, detail }: Refusal): Unknown {
  return { reason: REFUSAL_REASONS[kind], detail };
}

export function sumOf<T>(items: T[], value: (item: T) => number): number {
  return items.reduce((sum, item) => sum + value(item), 0);
}

/** A remote broker's copy of a record may date from before the segment turned out empty. */
function dropsEmpty(table: RoutedTable): boolean {
  return table.version.settings.pruners.includes("empty") && !table.isRemote;
}

function shareOf(table: RoutedTable, plan: Plan): Share {
  const { all, empty, settings } = table.version;
  const emptyInWindow = settings.pruners.includes("empty") ? empty.count(plan.windows) : 0;
  const isPartitionPruned =
    settings.pruners.includes("partition") &&
    settings.partitionColumns.some((column) => plan.filteredColumns.includes(column.toLowerCase()));
  return {
    table,
    plan,
    expected: all.count(plan.windows) - (dropsEmpty(table) ? emptyInWindow : 0),
    isExact: !isPartitionPruned && (dropsEmpty(table) || emptyInWindow === 0),
  };
}

export function expectShares(query: ParsedQuery, tables: RoutedTable[], now: number): Share[] | Unknown {
  const shares: Share[] = [];
  for (const table of tables) {
    const { version, boundary } = table;
    const twin = shares.find(
      ({ table: other }) => other.version.schemaKey === version.schemaKey && other.boundary?.side === boundary?.side,
    );
    const plan = twin?.plan ?? planQuery(query, version.schema, { now, boundary });
    if (!plan.ok) return unknownFrom(plan);
    shares.push(shareOf(table, plan));
  }
  return shares;
}

export function selectedSegments({ table, plan }: Share, limit = Infinity): TableSegment[] {
  const selected = table.version.all.list(plan.windows, limit + table.version.empty.size);
  return selected.filter((segment) => !dropsEmpty(table) || !isEmpty(segment)).slice(0, limit);
}

export function expectedOf(shares: Share[]): number {
  return sumOf(shares, (share) => share.expected);
}

export function prunableOf(shares: Share[]): number {
  return sumOf(shares, ({ table, expected }) => table.version.all.size - expected);
}

export function expectedByCluster(shares: Share[]): Record<string, number> {
  const counts: Record<string, number> = Object.create(null);
  for (const { table, expected } of shares) counts[table.cluster] = (counts[table.cluster] ?? 0) + expected;
  return counts;
}
