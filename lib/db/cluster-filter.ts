import { ALL_DEMO_CLUSTERS, DEMO_PREFIX } from "@/lib/shared/demo-clusters";
import { Prisma } from "./client";
import { sql, type Sql } from "./sql";

/** For a `cluster` column in a Prisma `where`. No cluster means every real one. */
export function clusterWhere(cluster: string | undefined): Prisma.StringFilter {
  if (cluster === undefined) return { not: { startsWith: DEMO_PREFIX } };
  return cluster === ALL_DEMO_CLUSTERS ? { startsWith: DEMO_PREFIX } : { equals: cluster };
}

/** The same condition in SQL. */
export function clusterSql(cluster: string | undefined, column: Sql = sql`cluster`): Sql {
  const isDemo = sql`starts_with(${column}, ${DEMO_PREFIX})`;
  if (cluster === undefined) return sql`NOT ${isDemo}`;
  return cluster === ALL_DEMO_CLUSTERS ? isDemo : sql`${column} = ${cluster}`;
}
