import type { ClientBase } from "pg";

/** The product's tables as quoted SQL names, each after those that it refers to. */
export async function tablesInOrder(client: ClientBase): Promise<string[]> {
  const { rows } = await client.query<{ name: string; parents: string[] }>(`
    SELECT c.oid::regclass::text AS name,
      ARRAY(SELECT confrelid::regclass::text FROM pg_constraint WHERE conrelid = c.oid AND contype = 'f') AS parents
    FROM pg_class c
    WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND relname <> '_prisma_migrations'
    ORDER BY relname`);
  const parentsOf = new Map(rows.map(({ name, parents }) => [name, parents.filter((parent) => parent !== name)]));
  const withParents = (name: string): string[] => [...parentsOf.get(name)!.flatMap(withParents), name];
  return [...new Set([...parentsOf.keys()].flatMap(withParents))];
}
