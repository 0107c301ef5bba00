import { ALL_DEMO_CLUSTERS, DEMO_PREFIX } from "@/lib/shared/demo-clusters";
import { Prisma } from "./client";

/** For a `cluster` column in a Prisma `where`. No cluster means every real one. */
export function clusterWhere(cluster: string | undefined): Prisma.StringFilter {
  if (cluster === undefined) return { not: { startsWith: DEMO_PREFIX } };
  return cluster === ALL_DEMO_CLUSTERS ? { startsWith: DEMO_PREFIX } : { equals: cluster };
}

/** The same condition in SQL. */
export function clusterSql(cluster: string | undefined, column: Prisma.Sql = Prisma.sql`cluster`): Prisma.Sql {
  const isDemo = Prisma.sql`starts_with(${column}, ${DEMO_PREFIX})`;
  if (cluster === undefined) return Prisma.sql`NOT ${isDemo}`;
  return cluster === ALL_DEMO_CLUSTERS ? isDemo : Prisma.sql`${column} = ${cluster}`;
}

/** Makes a user's text literal in Prisma's `contains` or in a LIKE pattern. */
export const escapeLike = (text: string): string => text.replace(/[\\%_]/g, "\\$&");
