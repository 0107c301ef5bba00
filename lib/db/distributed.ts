import type { Transaction } from "./transaction";

let hasCitus: boolean | undefined;

/** Whether the tables in prisma/citus.sql may be spread over workers, where a lateral query cannot reach into them. */
export async function isDistributed(client: Transaction): Promise<boolean> {
  return (hasCitus ??=
    (await client.$queryRaw<unknown[]>`SELECT 1 FROM pg_extension WHERE extname = 'citus'`).length > 0);
}
