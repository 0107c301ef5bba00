import { BrokerCache, type BrokerVariant } from "./broker-cache";
import { since } from "./commits";
import { type SegmentRecord, TableSegment, isSameRecord, statusOf, wasConsumed } from "./segment";
import type { TableChanges, TableVersion } from "./table-version";

export type Cause =
  "cached_while_consuming" | "null_record" | "online_before_metadata" | "lost_refresh" | "stale_reupload";

/** A table from a broker's start until now. */
export interface TableHistory {
  startedAt: number;
  /** The newest snapshot before the start or, when there is none, the oldest one. */
  first: { time: number; version: TableVersion };
  steps: TableChanges["segments"][];
  current: TableVersion;
}

/** The segments that a stock broker, and one with the fix, would hold wrongly. */
export interface Replay {
  stock: Map<string, Cause>;
  fixed: Map<string, Cause>;
}

const CONSUMING: SegmentRecord = { "segment.realtime.status": "IN_PROGRESS" };

function causeOf(heldFrom: SegmentRecord, variant: BrokerVariant): Cause {
  const status = statusOf(heldFrom);
  if (status === "COMMITTING") return "online_before_metadata";
  if (status === "IN_PROGRESS") return variant === "stock-local" ? "lost_refresh" : "cached_while_consuming";
  return heldFrom?.["segment.start.time"] === undefined ? "null_record" : "stale_reupload";
}

/**
 * Runs a table's history through a broker's cache with no refresh message delivered, which is how remote routing
 * lives and how local routing fails. Gives each segment that the broker would now hold wrongly, and why.
 * Segments that never changed are right in any broker, so they are left out.
 */
export function replayHistory(history: TableHistory, variant: BrokerVariant): Map<string, Cause> {
  const { startedAt, first, steps, current } = history;
  const records = new Map<string, SegmentRecord>();
  const online = new Set<string>();
  const cache = new BrokerCache(variant, {
    online,
    recordOf: (segment) => records.get(segment) ?? null,
    hasConsumingReplica: () => false,
  });
  function observe(name: string, record: SegmentRecord | undefined): void {
    // A snapshot can miss a short life as a consuming segment. The broker does not.
    if (!online.has(name) && record && wasConsumed(new TableSegment(name, record))) observe(name, CONSUMING);
    if (record === undefined) online.delete(name);
    else online.add(name);
    records.set(name, record ?? null);
    cache.changeAssignment([name]);
  }

  const touched = new Set([
    ...first.version.timeless.list(null).map(({ name }) => name),
    ...current.all.list([since(startedAt)]).map(({ name }) => name),
    ...steps.flatMap((step) => [...step.keys()]),
  ]);
  for (const name of touched) {
    const segment = first.version.all.get(name);
    if (!segment) continue;
    const committedUnseen = first.time > startedAt && wasConsumed(segment) && segment.interval.max >= startedAt;
    online.add(name);
    records.set(name, committedUnseen ? CONSUMING : segment.record);
  }
  cache.start();

  for (const step of steps) for (const [name, record] of step) observe(name, record);
  for (const name of touched) {
    const record = current.all.get(name)?.record;
    if (record === undefined || !online.has(name) || !isSameRecord(record, records.get(name) ?? null))
      observe(name, record);
  }

  const { stuck, stale } = cache.faults();
  return new Map([...stuck, ...stale].map((name) => [name, causeOf(cache.heldFrom.get(name) ?? null, variant)]));
}
