import { isDistributed } from "@/lib/db/distributed";
import { sql, type Sql } from "@/lib/db/sql";
import type { Transaction } from "@/lib/db/transaction";

/**
 * A subquery that runs `query` on each table's and verdict's own stretch of the index of routing_queries. Citus cannot,
 * so there they all make one stretch.
 */
export async function eachStretch(
  client: Transaction,
  tableIds: string[],
  verdicts: readonly string[],
  query: (isInStretch: Sql) => Sql,
): Promise<Sql> {
  if (await isDistributed(client)) {
    return sql`(${query(sql`table_id = ANY(${tableIds}::uuid[]) AND verdict = ANY(${verdicts}::text[])`)})`;
  }
  return sql`(
    SELECT found.* FROM unnest(${tableIds}::uuid[]) AS t (id), unnest(${verdicts}::text[]) AS v (wanted),
      LATERAL (${query(sql`table_id = t.id AND verdict = v.wanted`)}) found)`;
}
