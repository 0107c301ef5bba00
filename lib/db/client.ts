import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { log } from "@/lib/log";
import { BulkClient } from "./bulk";
import { PrismaClient } from "./generated/client";

export { Prisma } from "./generated/client";

let connection: { prisma: PrismaClient; pool: pg.Pool } | undefined;

export function createPool(config: pg.PoolConfig): pg.Pool {
  // Without listeners, a connection that drops would end the process. Its query fails by itself.
  return new pg.Pool({ ...config, Client: BulkClient })
    .on("connect", (client) => client.on("error", () => {}))
    .on("error", (error) => log.warn({ cause: error.message }, "lost an idle database connection"));
}

export function connect(pool: pg.Pool): void {
  connection = { pool, prisma: new PrismaClient({ adapter: new PrismaPg(pool) }) };
}

export async function disconnect(): Promise<void> {
  await connection?.prisma.$disconnect();
  connection = undefined;
}

function current(): NonNullable<typeof connection> {
  if (!connection) throw new Error("The database is not open.");
  return connection;
}

/** Never call this inside a transaction: the embedded database has one connection, and would wait for ever. */
export const db = (): PrismaClient => current().prisma;

export const connectionLimit = (): number => current().pool.options.max;
