import { MINUTE_MS } from "@/lib/shared/units";
import { timeMillis } from "./pruning";
import { isSameTable, splitTableName, type TableType } from "./table-name";
import type { TableVersion } from "./table-version";

export const SNAPSHOT_LIFETIME_MS = 15 * MINUTE_MS;

export interface LogicalTable {
  physicalTables: string[];
  remoteClusters: string[];
  /** The offline tables whose boundaries count. All of them when absent. */
  timeBoundaryTables?: string[];
}

export interface Snapshot {
  cluster: string;
  /** With its type suffix. */
  table: string;
  type: TableType;
  time: number;
  timeBoundary: string | null;
  version: TableVersion;
  /** The table as the following snapshot found it, once that has arrived. */
  nextVersion: TableVersion | null;
}

/** The newest definitions and snapshots at one moment. */
export interface Catalog {
  logicalTable(cluster: string, name: string): LogicalTable | null;
  snapshot(cluster: string, name: string, type: TableType): Snapshot | null;
  /** The same, but with each table's following snapshot where that has arrived. */
  following?: Catalog;
}

export interface RoutedTable extends Snapshot {
  isRemote: boolean;
  boundary?: { side: "offline" | "realtime"; value: string };
}

export type UnknownReason =
  | "no_snapshot"
  | "stale_snapshot"
  | "unreadable_sql"
  | "multi_stage"
  | "route_unstated"
  | "pinot_refuses"
  | "not_replayable"
  | "no_time_pruner";

export interface Unknown {
  reason: UnknownReason;
  detail: string;
}

export interface RouteRequest {
  cluster: string;
  table: string;
  federated: boolean;
}

export function logicalTableOf(catalog: Catalog, cluster: string, table: string): LogicalTable | null {
  const { name, type } = splitTableName(table);
  return type === null ? catalog.logicalTable(cluster, name) : null;
}

function snapshotsOf(catalog: Catalog, cluster: string, table: string): Snapshot[] {
  const { name, type } = splitTableName(table);
  const types: TableType[] = type ? [type] : ["OFFLINE", "REALTIME"];
  return types.flatMap((each) => catalog.snapshot(cluster, name, each) ?? []);
}

/** Every physical table behind a name, local ones first. */
export function findTables(catalog: Catalog, { cluster, table, federated }: RouteRequest): RoutedTable[] | Unknown {
  const logical = logicalTableOf(catalog, cluster, table);
  const clusters = new Set([cluster, ...(logical && federated ? logical.remoteClusters : [])]);
  const tables: RoutedTable[] = [];
  for (const holder of clusters) {
    const held = (logical?.physicalTables ?? [table]).flatMap((member) => snapshotsOf(catalog, holder, member));
    if (held.length === 0) {
      const subject = logical ? `any table of ${table}` : table;
      return { reason: "no_snapshot", detail: `Cluster ${holder} had sent no snapshot of ${subject} by then.` };
    }
    tables.push(...held.map((snapshot) => ({ ...snapshot, isRemote: holder !== cluster })));
  }
  if (federated && !logical) {
    return { reason: "pinot_refuses", detail: `Pinot refuses multi-cluster routing for the physical table ${table}.` };
  }
  return tables;
}

/** The lowest boundary in the first cluster that has one. */
function timeBoundaryOf(tables: RoutedTable[], included: string[] | undefined): string | undefined {
  const candidates = tables.flatMap(({ cluster, table, timeBoundary, version }) => {
    if (timeBoundary === null || (included && !included.some((name) => isSameTable(name, table)))) return [];
    return { cluster, timeBoundary, millis: timeMillis(version.schema, timeBoundary) ?? 0n };
  });
  return candidates
    .filter(({ cluster }) => cluster === candidates[0].cluster)
    .sort((left, right) => Number(left.millis - right.millis))[0]?.timeBoundary;
}

function findRoute(catalog: Catalog, request: RouteRequest): RoutedTable[] | Unknown {
  const tables = findTables(catalog, request);
  if ("reason" in tables) return tables;
  const realtime = tables.filter(({ type }) => type === "REALTIME");
  if (realtime.length === 0 || realtime.length === tables.length) return tables;

  const value = timeBoundaryOf(tables, logicalTableOf(catalog, request.cluster, request.table)?.timeBoundaryTables);
  if (value === undefined) return realtime;
  return tables.map((table) => ({
    ...table,
    boundary: { side: table.type === "OFFLINE" ? "offline" : "realtime", value },
  }));
}

const resolved = new WeakMap<Catalog, Map<string, RoutedTable[] | Unknown>>();

/** The physical tables that a broker routes a query to, each with its side of the time boundary. */
export function resolveRoute(catalog: Catalog, request: RouteRequest): RoutedTable[] | Unknown {
  const routes = resolved.get(catalog) ?? resolved.set(catalog, new Map()).get(catalog)!;
  const key = `${request.federated} ${request.cluster}\0${request.table}`;
  return routes.get(key) ?? routes.set(key, findRoute(catalog, request)).get(key)!;
}

export function findStaleSnapshot(tables: RoutedTable[], time: number): Unknown | null {
  const stale = tables.find((table) => time - table.time > SNAPSHOT_LIFETIME_MS);
  if (!stale) return null;
  const minutes = Math.round((time - stale.time) / 60_000);
  return {
    reason: "stale_snapshot",
    detail: `The newest snapshot of ${stale.table} in ${stale.cluster} was ${minutes} minutes old by then.`,
  };
}
