// Prisma writes a raw query's parameters to JSON and reads them back, bytes as base64. For a large batch that costs
// more than Postgres takes to store it. So large values wait here, and only their names go through Prisma.
import { randomUUID } from "node:crypto";
import pg from "pg";
import type { Prisma } from "./generated/client";

const LARGE = 1000;

const waiting = new Map<unknown, unknown>();

/** Puts each waiting value in the place of its name. */
export class BulkClient extends pg.Client {
  override query(config: unknown, ...rest: unknown[]): never {
    const query = config as pg.QueryConfig;
    if (waiting.size > 0 && query.values) query.values = query.values.map((value) => waiting.get(value) ?? value);
    return Reflect.apply(super.query, this, [config, ...rest]) as never;
  }
}

/** `$queryRaw`, for a statement whose parameters may be long strings or many bytes. */
export async function queryInBulk<Row>(client: Prisma.TransactionClient, query: Prisma.Sql): Promise<Row[]> {
  const names: string[] = [];
  const values = query.values.map((value) => {
    if (!(typeof value === "string" || value instanceof Uint8Array) || value.length < LARGE) return value;
    const name = randomUUID();
    names.push(name);
    waiting.set(name, value);
    return name;
  });
  try {
    return await client.$queryRawUnsafe<Row[]>(query.text, ...values);
  } finally {
    for (const name of names) waiting.delete(name);
  }
}
