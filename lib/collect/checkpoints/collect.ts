import pLimit from "p-limit";
import type { Collector } from "@/lib/collect/common/collector";
import { counted, describeDelivery } from "@/lib/collect/common/wording";
import type { Mode } from "@/lib/migration/rules/scan";
import { MINUTE_MS } from "@/lib/shared/units";
import { describeError, discover } from "./discover";
import { Outbox } from "./outbox";
import type { Storage } from "./storage";
import { Watch } from "./watch";

export interface ScanSettings {
  intervalSeconds: number;
  maxDepth: number;
  mode?: Mode;
}

const SCANS_AT_ONCE = 8;
const SEARCH_EVERY_MS = 5 * MINUTE_MS;
const TICK_SECONDS = 1;

/** Finds the checkpoints under each root, scans those that are due, and sends what it saw. */
export async function collectCheckpoints(
  collector: Collector,
  roots: Storage[],
  settings: ScanSettings,
): Promise<void> {
  const intervalMs = settings.intervalSeconds * 1000;
  const limit = pLimit(SCANS_AT_ONCE);
  const watches = new Map<string, Watch>();
  const scanProblems = new Map<string, string>();
  const outbox = new Outbox();
  let searchProblems: string[] = [];
  let searchAt = 0;
  let delivery: Promise<void> | null = null;
  let deliveryFailure: unknown;

  async function search(): Promise<void> {
    const known = watches.size;
    searchProblems = [];
    for (const storage of roots) {
      const { paths, problems } = await discover(storage, settings.maxDepth, collector.signal, (listed) =>
        collector.progress(`Searching ${storage.uri}: ${listed} directories`),
      );
      searchProblems.push(...problems);
      for (const watch of paths.map((path) => new Watch(storage, path, intervalMs))) {
        if (!watches.has(watch.location)) watches.set(watch.location, watch);
      }
    }
    searchAt = Date.now() + (searchProblems.length > 0 ? intervalMs : Math.max(intervalMs, SEARCH_EVERY_MS));
    if (watches.size > known) collector.note(`Found ${counted(watches.size, "checkpoint")}.`);
  }

  async function scan(watch: Watch): Promise<void> {
    if (collector.signal.aborted) return;
    try {
      const sighting = await watch.scan(Date.now());
      scanProblems.delete(watch.location);
      if (!sighting) return;
      outbox.add(sighting);
      if (Object.keys(sighting.files).length === 0) watches.delete(watch.location);
    } catch (error) {
      // Nothing is sent: half a listing would look like lost files.
      scanProblems.set(watch.location, `Cannot read ${watch.location}: ${describeError(error)}`);
    }
  }

  async function deliver(): Promise<void> {
    const records = outbox.take().map(({ location, time, files, running }) => {
      return { type: "migration.checkpoint", location, time, files, running, mode: settings.mode };
    });
    await collector.send(records);
  }

  await collector.every(TICK_SECONDS, async () => {
    if (deliveryFailure) throw deliveryFailure;
    if (Date.now() >= searchAt) await search();
    const due = [...watches.values()].filter((watch) => watch.isDue(Date.now()));
    let done = 0;
    await limit.map(due, async (watch) => {
      await scan(watch);
      if (due.length > SCANS_AT_ONCE) collector.progress(`Scanned ${++done} of ${due.length} checkpoints`);
    });
    collector.setProblems([...searchProblems, ...scanProblems.values()]);
    delivery ??= deliver()
      .catch((error: unknown) => void (deliveryFailure = error))
      .finally(() => (delivery = null));
  });
  await delivery;
  if (deliveryFailure) throw deliveryFailure;
  await deliver();
  const { totals, options } = collector;
  if (!options.dryRun) for (const line of describeDelivery(totals, options.cluster)) collector.note(line);
}
