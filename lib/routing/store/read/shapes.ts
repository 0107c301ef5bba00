import { db } from "@/lib/db/client";
import type { Page, Paging } from "@/lib/http/list-query";
import type { TimeRange } from "@/lib/http/range-query";
import { HOUR_MS } from "@/lib/shared/units";
import { floorTo } from "@/lib/totals/grains";
import type { Finding } from "../../rules/findings";
import { findTable } from "../tables";
import { rankedPage } from "./ranked-page";

export interface ShapeSummary {
  id: string;
  shape: string;
  codes: Finding["code"][];
  queries: number;
  observed: number;
  wasted: number;
  inflation: number | null;
}

/** A table's queries grouped by shape, those that waste the most segments first. */
export async function listShapes(
  cluster: string,
  table: string,
  query: TimeRange & Paging,
): Promise<Page<ShapeSummary>> {
  const { id } = await findTable(db(), cluster, table);
  return rankedPage(query, async (offset, count) => {
    const rows = await db().$queryRaw<(Omit<ShapeSummary, "codes"> & { codes: string })[]>`
      SELECT shape_id AS id, max(shape) AS shape, string_agg(DISTINCT array_to_string(codes, ' '), ' ') AS codes,
        sum(queries)::float8 AS queries, sum(observed)::float8 AS observed, sum(wasted)::float8 AS wasted,
        (sum(judged_observed) / nullif(sum(expected), 0))::float8 AS inflation
      FROM routing_shapes
      WHERE subject_id = ${id}::uuid AND hour_ms >= ${floorTo(query.from, HOUR_MS)} AND hour_ms <= ${query.to}
      GROUP BY shape_id HAVING sum(queries) > 0
      ORDER BY sum(wasted) DESC, sum(observed) DESC, shape_id LIMIT ${count} OFFSET ${offset}`;
    return rows.map((row) => ({ ...row, codes: [...new Set(row.codes.match(/\S+/g))] as Finding["code"][] }));
  });
}

/** By table, the findings of the shapes that queried extra segments. */
export async function readWasteCodes(
  tableIds: string[],
  { from, to }: TimeRange,
): Promise<Map<string, Finding["code"][]>> {
  if (tableIds.length === 0) return new Map();
  const rows = await db().$queryRaw<{ id: string; codes: Finding["code"][] }[]>`
    SELECT subject_id AS id, array_agg(DISTINCT code) AS codes FROM routing_shapes, unnest(codes) AS code
    WHERE subject_id = ANY(${tableIds}::uuid[]) AND hour_ms >= ${floorTo(from, HOUR_MS)} AND hour_ms <= ${to} AND wasted > 0
    GROUP BY subject_id`;
  return new Map(rows.map(({ id, codes }) => [id, codes]));
}
