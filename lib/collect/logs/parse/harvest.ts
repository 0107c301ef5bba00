import { LRUCache } from "lru-cache";
import { isFailure } from "./celeborn-facts";
import type { LoggedQuery } from "./pinot-query";
import { agree, isPlaced, merge, toRecord, type LoggedRead, type Sighting } from "./sightings";

const MAX_WAITING = 5000;
const MAX_READS_PER_MESSAGE = 50;
const MAX_FAILURES_LISTED = 20;

export type LogRecord = LoggedRead | LoggedQuery;

export interface Counts {
  /** Distinct failed reads. */
  failures: number;
  matches: number;
  /** Split reads that matched in a shuffle that the log does not name. */
  unplacedMatches: number;
  skippedChecks: number;
  /** An executor's "successful" lines, which prove nothing. */
  acceptedReads: number;
  /** Reads of any kind that were filed under "unknown application". */
  withoutApplication: number;
  fetchFailures: number;
  lostCommits: number;
  queries: number;
  queriesWithoutTime: number;
  /** Lines that begin like a Pinot query's and then break off. */
  brokenQueries: number;
  /** What brokers say their rate limit left out. */
  droppedQueries: number;
  overlongLines: number;
  bytes: number;
}

/**
 * Gathers what the parsers of one run find. A failure is printed several times in each of several logs, each time
 * with other details, so failures wait here to be merged before they become records.
 */
export class Harvest {
  readonly counts: Counts = {
    failures: 0,
    matches: 0,
    unplacedMatches: 0,
    skippedChecks: 0,
    acceptedReads: 0,
    withoutApplication: 0,
    fetchFailures: 0,
    lostCommits: 0,
    queries: 0,
    queriesWithoutTime: 0,
    brokenQueries: 0,
    droppedQueries: 0,
    overlongLines: 0,
    bytes: 0,
  };
  /** Whether any time lacked a zone. */
  zoneAssumed = false;
  /** The earliest and latest times of the records taken so far. */
  readonly span = { from: Infinity, to: -Infinity };
  private ready: LogRecord[] = [];
  /** Each with the time at which it began to wait. */
  private readonly waiting = new Map<Sighting, number>();
  private readonly byMessage = new LRUCache<string, Sighting[]>({ max: 2 * MAX_WAITING });
  private readonly counted = new WeakSet<Sighting>();
  private readonly listed = new Map<Sighting, LoggedRead>();

  constructor(
    readonly cluster: string,
    readonly now: () => number = Date.now,
  ) {}

  /** The first few distinct failures. */
  get failures(): LoggedRead[] {
    return [...this.listed.values()];
  }

  get readyCount(): number {
    return this.ready.length;
  }

  get hasWaiting(): boolean {
    return this.waiting.size > 0;
  }

  addQuery(query: LoggedQuery): void {
    this.counts.queries++;
    if (query.time === undefined) this.counts.queriesWithoutTime++;
    this.ready.push(query);
  }

  addSighting(sighting: Sighting): void {
    if (!isFailure(sighting.reason) && sighting.app.id !== undefined) return this.emit(sighting);
    const seen = this.byMessage.get(sighting.message) ?? [];
    let read = seen.findLast((earlier) => agree(earlier, sighting));
    if (read) merge(read, detached(sighting));
    else {
      read = detached(sighting);
      this.byMessage.set(read.message, [...seen.slice(1 - MAX_READS_PER_MESSAGE), read]);
    }
    if (!this.waiting.has(read)) this.waiting.set(read, this.now());
    if (this.waiting.size >= MAX_WAITING) this.release(0);
  }

  /** Lets waiting reads go: at once if their application and shuffle are known, otherwise after `patienceMs`. */
  release(patienceMs: number): void {
    for (const [sighting, since] of this.waiting) {
      if (!isPlaced(sighting) && this.now() - since < patienceMs) continue;
      this.waiting.delete(sighting);
      this.emit(sighting);
    }
  }

  takeRecords(): LogRecord[] {
    const records = this.ready;
    this.ready = [];
    for (const { time = this.now() } of records) {
      this.span.from = Math.min(this.span.from, time);
      this.span.to = Math.max(this.span.to, time);
    }
    return records;
  }

  private emit(sighting: Sighting): void {
    const record = toRecord(sighting, this.cluster, this.now());
    if (!record) {
      this.counts.unplacedMatches++;
      return;
    }
    this.ready.push(record);
    if (sighting.app.id === undefined) this.counts.withoutApplication++;
    if (isFailure(record.reason)) this.countFailure(sighting, record);
    else this.counts[record.reason === "check_skipped" ? "skippedChecks" : "matches"]++;
  }

  /** A failure is sent again when a later line adds to it, and still counts once. */
  private countFailure(sighting: Sighting, record: LoggedRead): void {
    if (!this.counted.has(sighting)) this.counts.failures++;
    this.counted.add(sighting);
    if (this.listed.has(sighting) || this.listed.size < MAX_FAILURES_LISTED) this.listed.set(sighting, record);
  }
}

/** A slice of a string keeps the whole of it alive, here a chunk of the log, so what is kept for long is copied. */
function detached({ app, ...rest }: Sighting): Sighting {
  return { ...structuredClone(rest), app };
}
