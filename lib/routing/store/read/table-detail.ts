import { db } from "@/lib/db/client";
import { HOUR_MS } from "@/lib/shared/units";
import { alertFor } from "../../rules/alerts";
import { type Finding, tableFindings } from "../../rules/findings";
import { timeLiteral } from "../../rules/pruning";
import { unlessRefused } from "../../rules/pruning/refusal";
import type { Problem, Thresholds } from "../../rules/readings";
import { findStaleSnapshot, findTables, logicalTableOf, type RoutedTable } from "../../rules/route";
import { isRetired, type Status, tableStatus } from "../../rules/status";
import { mostTelling } from "../../rules/streak";
import { splitTableName } from "../../rules/table-name";
import { hasTimePruner, type TableSettings } from "../../rules/table-version";
import { consumingOf } from "../../rules/verdict";
import { loadCatalog } from "../catalogs";
import { NEWEST } from "../history";
import { type NewestProbe, newestProbes } from "../probes";
import { readRoutes, type RouteRow } from "../routes";
import { findTable, type TableRow } from "../tables";
import type { QueryKey } from "./query-detail";
import { listQueries } from "./query-list";

export interface PhysicalTable extends Pick<TableSettings, "timeColumn" | "pruners"> {
  /** It has a time column, and no time pruner. */
  isPrunerOff: boolean;
  cluster: string;
  table: string;
  segments: number;
  consuming: number;
  timeBoundary: string | null;
  snapshotAt: string;
  isStale: boolean;
}

export interface TableDetail {
  cluster: string;
  table: string;
  isLogical: boolean;
  status: Status;
  stuck: { broker: string; cluster: string; segments: string[]; inferred: boolean; probedAt: string }[];
  /** Newest probes that say nothing either way. */
  unjudgedProbes: { broker: string; detail: string }[];
  physicalTables: PhysicalTable[];
  /** Why there are no physical tables to show. */
  missing: string | null;
  findings: Finding[];
  /** Lasting problems that lie with the queries or the evidence, and not with a broker. */
  problems: { problem: Problem; code: string; title: string; advice: string; example: QueryKey }[];
  thresholds: Thresholds;
  exampleQuery: QueryKey | null;
  exampleSql: string;
}

function stuckOf({ broker, route, time, result }: NewestProbe, maxNames?: number): TableDetail["stuck"] {
  const stuck = "reason" in result ? [] : result.stuck(maxNames);
  return [...new Set(stuck.map(({ table }) => table.cluster))].map((cluster) => ({
    broker,
    cluster,
    segments: stuck.flatMap(({ table, segment }) => (table.cluster === cluster ? segment.name : [])).sort(),
    inferred: route === "federated",
    probedAt: new Date(time).toISOString(),
  }));
}

function describe(routed: RoutedTable): PhysicalTable {
  const { cluster, table, time, timeBoundary, version } = routed;
  const { timeColumn, pruners } = version.settings;
  const counts = { segments: version.all.size, consuming: consumingOf(version).length };
  const isStale = findStaleSnapshot([routed], Date.now()) !== null;
  return {
    cluster,
    table,
    timeColumn,
    pruners,
    isPrunerOff: timeColumn !== null && !hasTimePruner(version),
    timeBoundary,
    ...counts,
    snapshotAt: new Date(time).toISOString(),
    isStale,
  };
}

function problemsOf({ cluster, name }: TableRow, routes: RouteRow[]): TableDetail["problems"] {
  const problems = new Map<Problem, TableDetail["problems"][number]>();
  for (const { broker, route, streaks } of routes) {
    for (const problem of Object.keys(streaks) as Problem[]) {
      const { isFiring, suspect } = streaks[problem]!;
      if (problem === "inflated" || problem === "short" || !isFiring || !suspect) continue;
      const { title, advice } = alertFor(problem, { table: name, broker, route }, suspect);
      const code = problem === "rows_missing" ? "ROWS_MAY_BE_MISSING" : problem;
      problems.set(problem, { problem, code, title, advice, example: { cluster, broker, requestId: suspect.id } });
    }
  }
  return [...problems.values()];
}

/** A query that shows the table's trouble, or else its newest one that was judged. */
async function findExampleQuery({ cluster, name }: TableRow, routes: RouteRow[]): Promise<QueryKey | null> {
  for (const { broker, streaks } of routes) {
    const reading = streaks.inflated && mostTelling(streaks.inflated);
    if (reading?.source === "query") return { cluster, broker, requestId: reading.id };
  }
  const [newest] = (await listQueries({ cluster, table: name, verdict: "ok", order: "newest", limit: 1 })).items;
  return newest ? { cluster, broker: newest.broker, requestId: newest.requestId } : null;
}

function exampleSqlOf(name: string, tables: RoutedTable[]): string {
  const option = tables.some(({ isRemote }) => isRemote) ? "SET enableMultiClusterRouting=true;\n" : "";
  const schema = tables[0]?.version.schema;
  const hourAgo = schema?.timeColumn && unlessRefused(() => timeLiteral(schema, BigInt(tables[0].time - HOUR_MS)));
  const quoted = (identifier: string): string =>
    /^[a-z_][\w.]*$/i.test(identifier) ? identifier : `"${identifier.replaceAll('"', '""')}"`;
  return `${option}SELECT COUNT(*) FROM ${quoted(name)}${hourAgo ? ` WHERE ${quoted(schema.timeColumn!.name)} >= ${hourAgo}` : ""}`;
}

/** With a type suffix, the name narrows a hybrid table to that half. */
export async function readTable(cluster: string, table: string, maxNames?: number): Promise<TableDetail> {
  const row = await findTable(db(), cluster, table);
  const { type } = splitTableName(table);
  const name = type ? `${row.name}_${type}` : row.name;
  const catalog = await loadCatalog(db(), { cluster, table: name, time: NEWEST });
  const isLogical = logicalTableOf(catalog, cluster, name) !== null;
  const found = findTables(catalog, { cluster, table: name, federated: isLogical });
  const tables = "reason" in found ? [] : found;
  const allRoutes = await readRoutes(db(), [row.id]);
  const routes = allRoutes.filter(({ lastReportAt }) => !isRetired(lastReportAt, row.lastReportMs));
  const probes = (await newestProbes(db(), row.id, NEWEST)).filter(
    ({ route }) => !type || (route === "offline") === (type === "OFFLINE"),
  );
  return {
    cluster,
    table: name,
    isLogical,
    status: tableStatus(allRoutes, Date.now()),
    stuck: probes.flatMap((probe) => stuckOf(probe, maxNames)),
    unjudgedProbes: probes.flatMap(({ broker, result }) =>
      "reason" in result ? { broker, detail: result.detail } : [],
    ),
    physicalTables: tables.map(describe),
    missing: "reason" in found ? found.detail : null,
    findings: tableFindings(tables),
    problems: problemsOf(row, routes),
    thresholds: row.thresholds,
    exampleQuery: await findExampleQuery(row, routes),
    exampleSql: exampleSqlOf(name, tables),
  };
}
