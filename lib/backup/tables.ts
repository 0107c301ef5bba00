import type { ClientBase } from "pg";

/** What a server writes about itself, and a restored one must make afresh. */
const LEFT_OUT = ["_prisma_migrations", "sessions", "sign_in_codes", "source_watch"];

/** The product's tables as quoted SQL names, each after those that it refers to. */
export async function tablesInOrder(client: ClientBase): Promise<string[]> {
  const { rows } = await client.query<{ name: string; parents: string[] }>(
    `
    SELECT c.oid::regclass::text AS name,
      ARRAY(SELECT confrelid::regclass::text FROM pg_constraint WHERE conrelid = c.oid AND contype = 'f') AS parents
    FROM pg_class c
    WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND relname <> ALL ($1)
    ORDER BY relname`,
    [LEFT_OUT],
  );
  const parentsOf = new Map(rows.map(({ name, parents }) => [name, parents.filter((parent) => parent !== name)]));
  const withParents = (name: string): string[] => [...parentsOf.get(name)!.flatMap(withParents), name];
  return [...new Set([...parentsOf.keys()].flatMap(withParents))];
}
