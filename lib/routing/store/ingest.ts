import type { StoreOutcome } from "@/lib/area";
import type { Work } from "@/lib/work";
import type { RoutingRecord } from "../records";
import { insertProbes, judgeProbes } from "./probes";
import { insertQueries, judgeQueries, readQueries, routeEvidenceOf } from "./queries";
import { recordEvidence } from "./routes";
import { storeLayouts } from "./snapshots";
import { lockTables } from "./tables";
import { countQueries } from "./totals";

/** Snapshots go first, so that the batch's queries and probes are judged against them whatever their order. */
export async function storeRouting(work: Work, records: RoutingRecord[]): Promise<StoreOutcome[]> {
  const queries = readQueries(records.filter((record) => record.type === "routing.query"));
  const probes = records.filter((record) => record.type === "routing.probe");
  const layouts = records.filter((record) => record.type !== "routing.query" && record.type !== "routing.probe");
  const tables = await lockTables(work, [...layouts, ...probes, ...queries]);

  const outcomes: Map<RoutingRecord, StoreOutcome> = await storeLayouts(work, layouts);
  const newQueries = await insertQueries(work, await judgeQueries(work.tx, queries));
  const newProbes = await insertProbes(work, await judgeProbes(work.tx, probes));
  for (const { row } of newQueries) outcomes.set(row.report, "accepted");
  for (const { report } of newProbes) outcomes.set(report, "accepted");

  await countQueries(work, newQueries);
  await recordEvidence(work, tables, [...newQueries.map(routeEvidenceOf), ...newProbes]);
  return records.map((record) => outcomes.get(record) ?? "duplicate");
}
