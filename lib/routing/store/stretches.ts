import { Prisma } from "@/lib/db/client";
import { isDistributed } from "@/lib/db/distributed";
import type { Transaction } from "@/lib/db/transaction";

/**
 * A subquery that runs `query` on each table's and verdict's own stretch of the index of routing_queries. Citus cannot,
 * so there they all make one stretch.
 */
export async function eachStretch(
  client: Transaction,
  tableIds: string[],
  verdicts: readonly string[],
  query: (isInStretch: Prisma.Sql) => Prisma.Sql,
): Promise<Prisma.Sql> {
  if (await isDistributed(client)) {
    return Prisma.sql`(${query(Prisma.sql`table_id = ANY(${tableIds}::uuid[]) AND verdict = ANY(${verdicts}::text[])`)})`;
  }
  return Prisma.sql`(
    SELECT found.* FROM unnest(${tableIds}::uuid[]) AS t (id), unnest(${verdicts}::text[]) AS v (wanted),
      LATERAL (${query(Prisma.sql`table_id = t.id AND verdict = v.wanted`)}) found)`;
}
