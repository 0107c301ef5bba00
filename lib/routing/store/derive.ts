import type { Work } from "@/lib/work";
import { type JudgedQuery, type QueryRow, routeEvidenceOf } from "./queries";
import { type RouteEvidence, type RouteRow, advanceRoutes } from "./routes";
import type { TableRow } from "./tables";
import { countQueries } from "./totals";

interface Judgements {
  queries: JudgedQuery[];
  probes: RouteEvidence[];
  /** What these queries were judged to be before. */
  replaced?: QueryRow[];
}

/** Brings totals, routes and incidents up to date with new judgements. Their tables must be locked. */
export async function deriveFrom(
  work: Work,
  tables: Map<string, TableRow>,
  routes: RouteRow[],
  { queries, probes, replaced = [] }: Judgements,
): Promise<void> {
  const evidence = [...queries.map(routeEvidenceOf), ...probes];
  if (evidence.length === 0) return;
  await work.tx.$executeRaw`
    WITH shapes AS (${countQueries(work, queries, replaced)}) ${advanceRoutes(work, tables, routes, evidence)}`;
}
