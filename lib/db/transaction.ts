import { setTimeout as sleep } from "node:timers/promises";
import { db, type Prisma } from "./client";
import { isConflict } from "./faults";

export type Transaction = Prisma.TransactionClient;

const ATTEMPTS = 5;

/** Runs `task` in a transaction, and again after a conflict, so it must have no effect outside the database. */
export async function transact<Result>(task: (tx: Transaction) => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await db().$transaction(task, { maxWait: 30_000, timeout: 300_000 });
    } catch (error) {
      if (attempt === ATTEMPTS || !isConflict(error)) throw error;
      await sleep(Math.random() * 20 * attempt);
    }
  }
}
