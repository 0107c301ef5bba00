import type { StoreOutcome } from "@/lib/area";
import { connectionLimit } from "@/lib/db/client";
import { MEBIBYTE } from "@/lib/shared/units";
import { storeBatch } from "./store-batch";
import type { ValidRecord } from "./validate";

/** A transaction stays short, so that the next is parsed meanwhile, and pages get their turn on the embedded database. */
const BATCH_RECORDS = 2000;
const BATCH_BYTES = 3 * MEBIBYTE;
/** Each transaction rewrites the totals of a wide shuffle, so a few huge records still share one. */
const FEW_RECORDS = 8;
const FEW_RECORDS_BYTES = 16 * MEBIBYTE;
/** One works in the database while the other works here. More would only queue for the same rows. */
const MAX_WRITERS = 2;
const SLOW_MS = 100;

interface Weighed {
  count: number;
  size: number;
}

interface Waiting extends Weighed {
  records: ValidRecord[];
  resolve(outcomes: StoreOutcome[]): void;
  reject(error: unknown): void;
}

const waiting: Waiting[] = [];
/** Each with the time at which its transaction began. */
const writers = new Set<{ since: number }>();

/** How many items from `start` fit one transaction, and their weight. The first always does. */
function fitting<Item>(items: Item[], start: number, weigh: (item: Item) => Weighed): Weighed & { end: number } {
  let [end, count, size] = [start, 0, 0];
  for (; end < items.length; end++) {
    const next = weigh(items[end]);
    const room = count + next.count > FEW_RECORDS ? BATCH_BYTES : FEW_RECORDS_BYTES;
    if (end > start && (count + next.count > BATCH_RECORDS || size + next.size > room)) break;
    count += next.count;
    size += next.size;
  }
  return { end, count, size };
}

/** A second writer would halve small transactions, so it works only on a backlog or beside a slow one. */
function needsWriter(): boolean {
  if (waiting.length === 0 || writers.size >= Math.min(MAX_WRITERS, connectionLimit())) return false;
  const allAreSlow = [...writers].every(({ since }) => performance.now() - since > SLOW_MS);
  return allAreSlow || fitting(waiting, 0, (part) => part).end < waiting.length;
}

async function drain(): Promise<void> {
  while (needsWriter()) {
    const writer = { since: performance.now() };
    writers.add(writer);
    const merged = waiting.splice(0, fitting(waiting, 0, (part) => part).end);
    try {
      const outcomes = await storeBatch(merged.flatMap(({ records }) => records));
      for (const { count, resolve } of merged) resolve(outcomes.splice(0, count));
    } catch (error) {
      for (const { reject } of merged) reject(error);
    }
    writers.delete(writer);
  }
}

/** Commits records in order. Requests that wait at the same time share a transaction, and a large one takes several. */
export async function write(all: ValidRecord[]): Promise<StoreOutcome[]> {
  const outcomes: StoreOutcome[] = [];
  while (outcomes.length < all.length) {
    const { end, count, size } = fitting(all, outcomes.length, ({ size }) => ({ count: 1, size }));
    const stored = await new Promise<StoreOutcome[]>((resolve, reject) => {
      waiting.push({ records: all.slice(outcomes.length, end), count, size, resolve, reject });
      void drain();
    });
    outcomes.push(...stored);
  }
  return outcomes;
}
