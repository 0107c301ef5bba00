import type { StoreOutcome } from "@/lib/area";
import type { Work } from "@/lib/work";
import type { RoutingRecord } from "../records";
import { insertProbes, judgeProbes, probeRouteEvidence } from "./probes";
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

  const layoutOutcomes = await storeLayouts(work, layouts);
  const judgedQueries = await judgeQueries(work.tx, queries);
  const judgedProbes = await judgeProbes(work.tx, probes);
  const outcomes = new Map<RoutingRecord, StoreOutcome>([
    ...layoutOutcomes,
    ...(await insertQueries(work, judgedQueries)),
    ...(await insertProbes(work, judgedProbes)),
  ]);

  const newQueries = judgedQueries.filter(({ row }) => outcomes.get(row.report) === "accepted");
  const newProbes = judgedProbes.filter(({ report }) => outcomes.get(report) === "accepted");
  await countQueries(work, newQueries);
  await recordEvidence(work, tables, [...newQueries.map(routeEvidenceOf), ...newProbes.map(probeRouteEvidence)]);
  return records.map((record) => outcomes.get(record)!);
}
