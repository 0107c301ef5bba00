import { setTimeout as sleep } from "node:timers/promises";
import type { Cutoffs, Feature, Job } from "@/lib/area";
import { settings } from "@/lib/settings";
import { DAY_MS } from "@/lib/shared/units";

const SWEEP_EVERY_MS = 60_000;
/** A run ends after this long, so that a shutdown need not wait for a backlog. The next run goes on with it. */
const RUN_MS = 3000;
/** Between batches, the database is left to ingest. */
const PAUSE_MS = 20;

export function cutoffsAt(now: number): Cutoffs {
  const { bulk, records, charts } = settings().keepDays;
  const before = (days: number): Date => new Date(now - days * DAY_MS);
  return { bulk: before(bulk), records: before(records), charts: before(charts) };
}

/** Takes a batch from each feature in turn, so that one backlog cannot starve the others. Done features leave `queue`. */
export async function pruneInTurn(queue: Feature[], cutoffs: Cutoffs, deadline = Infinity): Promise<void> {
  while (queue.length > 0 && Date.now() < deadline) {
    const feature = queue.shift()!;
    if (!(await feature.prune?.(cutoffs))) continue;
    queue.push(feature);
    await sleep(PAUSE_MS);
  }
}

/** A feature whose batch fails waits for the next sweep, and the others go on. */
export function retentionJob(features: Feature[]): Job {
  let queue: Feature[] = [];
  let sweptAt = Date.now();
  return {
    name: "retention",
    everyMs: 500,
    run(): Promise<void> {
      const now = Date.now();
      if (now >= sweptAt + SWEEP_EVERY_MS) [queue, sweptAt] = [[...features], now];
      return pruneInTurn(queue, cutoffsAt(now), now + RUN_MS);
    },
  };
}
