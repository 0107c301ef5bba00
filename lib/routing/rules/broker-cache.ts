import { type Interval, isDefaultInterval, segmentInterval } from "./pruning";
import { type SegmentRecord, isSameInterval } from "./segment";

/** "fixed" is a broker built with Apache Pinot's pull request 18855. */
export type BrokerVariant = "stock-local" | "stock-remote" | "fixed-remote";

/** What a broker can read in a cluster's ZooKeeper. */
export interface ClusterView {
  online: ReadonlySet<string>;
  recordOf(segment: string): SegmentRecord;
  hasConsumingReplica(segment: string): boolean;
}

export interface CacheFaults {
  /** Held at the default interval although the true one is narrower. */
  stuck: string[];
  /** Held at some other wrong interval. */
  stale: string[];
  /** Online but not held, so that time-filtered queries skip it. */
  absent: string[];
}

function hasStartTime(record: SegmentRecord): boolean {
  return /^\+?\d+$/.test(record?.["segment.start.time"] ?? "");
}

/**
 * One broker's segment metadata for one table: Pinot's `SegmentZkMetadataFetcher` and `TimeSegmentPruner`.
 * Each event returns the segments whose records it read.
 */
export class BrokerCache {
  readonly cached = new Set<string>();
  readonly held = new Map<string, Interval>();
  /** The record that each held interval came from, which tells why a wrong one is wrong. */
  readonly heldFrom = new Map<string, SegmentRecord>();

  constructor(
    private readonly variant: BrokerVariant,
    private readonly cluster: ClusterView,
  ) {}

  start(): string[] {
    for (const segment of [...this.held.keys()]) this.forget(segment);
    for (const segment of this.cluster.online) {
      const record = this.cluster.recordOf(segment);
      this.hold(segment, record);
      if (this.isWorthCaching(record) && !this.skips(segment)) this.cached.add(segment);
    }
    return [...this.cluster.online];
  }

  /** Remote routing never hears of a rebuild. */
  rebuild(): string[] {
    return this.variant === "stock-local" ? this.start() : [];
  }

  /** The controller sends a refresh to its own cluster's brokers only. */
  refresh(segment: string): string[] {
    if (this.variant !== "stock-local") return [];
    const record = this.cluster.recordOf(segment);
    this.hold(segment, record);
    if (record) this.cached.add(segment);
    else this.cached.delete(segment);
    return [segment];
  }

  /** A caller that knows which segments moved may name them, and so spare a pass over the whole table. */
  changeAssignment(segments: Iterable<string> = new Set([...this.cluster.online, ...this.held.keys()])): string[] {
    const fetched: string[] = [];
    for (const segment of segments) {
      if (!this.cluster.online.has(segment)) this.forget(segment);
      else if (!this.cached.has(segment) && !this.skips(segment)) {
        this.fetch(segment);
        fetched.push(segment);
      }
    }
    return fetched;
  }

  faults(): CacheFaults {
    const faults: CacheFaults = { stuck: [], stale: [], absent: [] };
    for (const segment of this.cluster.online) {
      const held = this.held.get(segment);
      if (!held) faults.absent.push(segment);
      else if (isSameInterval(held, segmentInterval(this.cluster.recordOf(segment)))) continue;
      else faults[isDefaultInterval(held) ? "stuck" : "stale"].push(segment);
    }
    return faults;
  }

  private fetch(segment: string): void {
    const record = this.cluster.recordOf(segment);
    const held = this.held.get(segment);
    // A stock broker throws away what it has just read whenever it already holds something.
    if (!held || (this.variant === "fixed-remote" && isDefaultInterval(held))) this.hold(segment, record);
    if (this.isWorthCaching(record)) this.cached.add(segment);
  }

  private isWorthCaching(record: SegmentRecord): boolean {
    return this.variant === "fixed-remote" ? hasStartTime(record) : record !== null;
  }

  private skips(segment: string): boolean {
    return this.variant === "fixed-remote" && this.cluster.hasConsumingReplica(segment);
  }

  private hold(segment: string, record: SegmentRecord): void {
    this.held.set(segment, segmentInterval(record));
    this.heldFrom.set(segment, record);
  }

  private forget(segment: string): void {
    this.held.delete(segment);
    this.heldFrom.delete(segment);
    this.cached.delete(segment);
  }
}
