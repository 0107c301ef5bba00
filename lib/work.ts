import { transact, type Transaction } from "./db/transaction";
import type { Signal } from "./incidents/signal";
import { recordSignals } from "./incidents/store/signals";
import { addTotals, type Increment } from "./totals/add";

/** One transaction, and what follows from it. Totals and signals are committed with the evidence or not at all. */
export interface Work {
  tx: Transaction;
  now: Date;
  totals: Increment[];
  signals: Signal[];
}

export function runWork<Result>(task: (work: Work) => Promise<Result>): Promise<Result> {
  return transact(async (tx) => {
    const work: Work = { tx, now: new Date(), totals: [], signals: [] };
    const result = await task(work);
    await recordSignals(tx, work.signals, work.now);
    // Last, because every writer wants these rows and holds them until it commits.
    await addTotals(tx, work.totals, work.now);
    return result;
  });
}
