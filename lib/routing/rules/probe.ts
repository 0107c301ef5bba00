import { type PlacedSegment, newestCommits } from "./commits";
import { sumOf } from "./expectation";
import { type Catalog, type RoutedTable, type Unknown, findStaleSnapshot, findTables } from "./route";
import { isTimeless } from "./segment";
import { hasTimePruner } from "./table-version";

export interface ProbeReport {
  cluster: string;
  table: string;
  time: number;
  segments?: string[];
  remoteCount?: number;
}

export interface ProbeResult {
  tables: RoutedTable[];
  /** What the probe returned, and what a healthy broker's would. */
  observed: number;
  expected: number;
  stuckCount: number;
  /** Naming remote segments takes work, so it waits until someone asks. */
  stuck(limit?: number): PlacedSegment[];
}

/** A probe's instant lies after any time boundary, so of a hybrid table it reaches the realtime side only. */
export function remoteSide(tables: RoutedTable[]): RoutedTable[] {
  const remote = tables.filter(({ isRemote }) => isRemote);
  return tables.some(({ type }) => type === "REALTIME") ? remote.filter(({ type }) => type === "REALTIME") : remote;
}

function judgeByName(tables: RoutedTable[], returned: string[]): ProbeResult {
  const names = [...new Set(returned)];
  // A name that the snapshot lacks is a segment made since, which is rightly consuming.
  const stuck = tables.flatMap((table) =>
    names.flatMap((name) => {
      const segment = table.version.all.get(name);
      return segment && !isTimeless(segment) ? { table, segment } : [];
    }),
  );
  const observed = names.length;
  return {
    tables,
    observed,
    expected: observed - stuck.length,
    stuckCount: stuck.length,
    stuck: (limit) => stuck.slice(0, limit),
  };
}

function judgeByCount(tables: RoutedTable[], observed: number): ProbeResult {
  const pruned = tables.filter(({ version }) => hasTimePruner(version));
  const expected = sumOf(tables, ({ version }) => (hasTimePruner(version) ? version.timeless : version.all).size);
  const stuckCount = Math.max(0, observed - expected);
  return {
    tables,
    observed,
    expected,
    stuckCount,
    stuck: (limit = stuckCount) => newestCommits(pruned, Math.min(limit, stuckCount)),
  };
}

/** A probe asks for an instant that no segment holds, and so gets those that the broker keeps at the default interval. */
export function judgeProbe(report: ProbeReport, catalog: Catalog): ProbeResult | Unknown {
  const federated = report.segments === undefined;
  const found = findTables(catalog, { cluster: report.cluster, table: report.table, federated });
  if ("reason" in found) return found;
  const tables = federated ? remoteSide(found) : found;
  const stale = findStaleSnapshot(tables, report.time);
  if (stale) return stale;
  const pruned = tables.filter(({ version }) => hasTimePruner(version));
  if (pruned.length === 0) {
    return { reason: "no_time_pruner", detail: "The probe reached no table with a time pruner, so it shows nothing." };
  }
  return report.segments ? judgeByName(pruned, report.segments) : judgeByCount(tables, report.remoteCount ?? 0);
}
