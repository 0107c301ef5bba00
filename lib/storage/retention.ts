import { setTimeout as sleep } from "node:timers/promises";
import type { Cutoffs, Feature, Job } from "@/lib/area";
import { settings } from "@/lib/settings";

const DAY_MS = 86_400_000;
/** Each feature gets this long in a run, so that one backlog cannot starve the others. */
const TURN_MS = 10_000;

export function cutoffsAt(now: number): Cutoffs {
  const { bulk, records, charts } = settings().keepDays;
  const before = (days: number): Date => new Date(now - days * DAY_MS);
  return { bulk: before(bulk), records: before(records), charts: before(charts) };
}

export async function pruneAll(features: Feature[], cutoffs: Cutoffs): Promise<void> {
  for (const feature of features) {
    const deadline = Date.now() + TURN_MS;
    // The pause between batches leaves the database to ingest.
    while (Date.now() < deadline && (await feature.prune?.(cutoffs))) await sleep(20);
  }
}

export const retentionJob = (features: Feature[]): Job => ({
  name: "retention",
  everyMs: 60_000,
  run: () => pruneAll(features, cutoffsAt(Date.now())),
});
