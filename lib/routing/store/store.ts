import type { StoreOutcome } from "@/lib/area";
import type { Work } from "@/lib/work";
import type { RoutingRecord } from "../records";
import { deriveFrom } from "./derive";
import { History, type SnapshotRow, snapshotsAround } from "./history";
import { insertProbes, judgeProbes } from "./probes";
import { insertQueries, judgeQueries, parseReports } from "./queries";
import { type RouteRow, routesOf } from "./routes";
import { storeLayouts } from "./snapshots";
import { lockTables } from "./tables";

/** Snapshots go first, so that the batch's queries and probes are judged against them whatever their order. */
export async function store(work: Work, records: RoutingRecord[]): Promise<StoreOutcome[]> {
  const queries = parseReports(records.filter((record) => record.type === "routing.query"));
  const probes = records.filter((record) => record.type === "routing.probe");
  const layouts = records.filter((record) => record.type !== "routing.query" && record.type !== "routing.probe");
  const evidence = [...queries, ...probes];
  const tables = await lockTables(work, [...layouts, ...evidence]);
  const outcomes: Map<RoutingRecord, StoreOutcome> = await storeLayouts(work, layouts);

  if (evidence.length > 0) {
    const [{ snapshots, routes }] = await work.tx.$queryRaw<[{ snapshots: SnapshotRow[]; routes: RouteRow[] }]>`
      SELECT (SELECT coalesce(json_agg(s), '[]') FROM (${snapshotsAround(evidence)}) s) AS snapshots,
        (SELECT coalesce(json_agg(r), '[]') FROM (${routesOf([...tables.keys()])}) r) AS routes`;
    const history = new History(snapshots);
    const stored = {
      queries: await insertQueries(work, await judgeQueries(work.tx, queries, history)),
      probes: await insertProbes(work, await judgeProbes(work.tx, probes, history)),
    };
    for (const { row } of stored.queries) outcomes.set(row.report, "accepted");
    for (const { report } of stored.probes) outcomes.set(report, "accepted");
    await deriveFrom(work, tables, routes, stored);
  }
  return records.map((record) => outcomes.get(record) ?? "duplicate");
}
