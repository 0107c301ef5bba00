import { once } from "node:events";
import { hostname } from "node:os";
import { Heartbeat, type Identity } from "./heartbeat";
import type { CollectorOptions } from "./options";
import { Reporter } from "./reporter";
import { inBatches, pause, Sender, type Delivery, type Rejection } from "./sender";

const ONCE_PATIENCE_MS = 60_000;
const STOP_GRACE_MS = 5000;
const MAX_REJECTIONS_SHOWN = 20;
const MAX_DEFAULT_NAME_LENGTH = 200;
const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

export interface CollectorSetup {
  kind: Identity["kind"];
  options: CollectorOptions;
  /** What it reads, for people: paths or URLs, without credentials. */
  watching: string;
}

export interface OutgoingRecord {
  type: string;
  cluster?: string;
}

/**
 * Runs a collector until its work ends or a signal stops it. The exit code is 1 if the work threw, or if it ended by
 * itself with problems or rejected records.
 */
export async function runCollector(
  setup: CollectorSetup,
  work: (collector: Collector) => Promise<void>,
): Promise<void> {
  const collector = new Collector(setup);
  // A reader that has seen enough, such as `head`, closes the pipe.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
    process.exit();
  });
  const stop = (): void => {
    // Without listeners, a second signal ends the process at once.
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
    collector.stop();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  if (!(await collector.run(work))) process.exitCode = 1;
  for (const signal of STOP_SIGNALS) process.off(signal, stop);
}

export class Collector {
  readonly options: CollectorOptions;
  readonly totals = { accepted: 0, duplicates: 0, rejected: 0 };
  private readonly reporter = new Reporter();
  private readonly stopping = new AbortController();
  private readonly givingUp = new AbortController();
  private readonly sender: Sender;
  private readonly heartbeat: Heartbeat | null;
  private readonly rejectionsShown = new Set<string>();
  private problems: string[] = [];
  private outage: string | null = null;

  constructor({ kind, options, watching }: CollectorSetup) {
    // The default is the same after a restart, and differs between two collectors on one host.
    const name = options.name ?? `${hostname()}: ${watching}`.slice(0, MAX_DEFAULT_NAME_LENGTH);
    this.options = options;
    this.sender = new Sender({
      source: name,
      patienceMs: options.once ? ONCE_PATIENCE_MS : Infinity,
      signal: this.givingUp.signal,
      onOutage: (cause) => this.reportOutage(cause),
    });
    this.heartbeat = options.dryRun
      ? null
      : new Heartbeat(
          { cluster: options.cluster, name, kind, detail: watching },
          () => (this.outage === null ? this.problems : [`Records are waiting. ${this.outage}`, ...this.problems]),
          (message) => this.note(`A heartbeat was not delivered. ${message}`),
        );
  }

  /** Aborted once the collector has been asked to stop. Sending still works for a few seconds after that. */
  get signal(): AbortSignal {
    return this.stopping.signal;
  }

  stop(): void {
    this.stopping.abort();
    setTimeout(() => this.givingUp.abort(), STOP_GRACE_MS).unref();
  }

  /** Returns whether all went well. */
  async run(work: (collector: Collector) => Promise<void>): Promise<boolean> {
    let failed = false;
    this.heartbeat?.start();
    try {
      await work(this);
    } catch (error) {
      failed = !(this.signal.aborted && (error as Error).name === "AbortError");
      if (failed) this.setProblems([`Stopped early. ${(error as Error).message}`, ...this.problems]);
    }
    this.reporter.clear();
    // A standing collector that breaks does not sign off, so that its silence opens an incident.
    await this.heartbeat?.stop({ signOff: !failed || this.signal.aborted || this.options.once === true });
    return !failed && (this.signal.aborted || (this.problems.length === 0 && this.totals.rejected === 0));
  }

  /** Scans now and then every `seconds`, until stopped. Under `--once`, scans once. */
  async every(seconds: number, scan: () => Promise<void>): Promise<void> {
    while (!this.signal.aborted) {
      const startedAt = Date.now();
      await scan();
      if (this.options.once) return;
      await pause(startedAt + seconds * 1000 - Date.now(), this.signal);
    }
  }

  /** Returns once the server has answered for every record. A record without a cluster gets `--cluster`. */
  async send<R extends OutgoingRecord>(records: Iterable<R>): Promise<Delivery<R>> {
    const placed = withCluster(records, this.options.cluster);
    const delivery = this.options.dryRun ? await print(placed) : await this.sender.send(placed);
    this.totals.accepted += delivery.accepted;
    this.totals.duplicates += delivery.duplicates;
    this.totals.rejected += delivery.rejected.length;
    for (const rejection of delivery.rejected) this.reportRejection(rejection);
    return delivery;
  }

  /** Replaces the list of what is wrong now. Each new entry is printed, and the Sources page shows the list. */
  setProblems(problems: string[]): void {
    for (const problem of problems) if (!this.problems.includes(problem)) this.note(problem);
    this.problems = problems;
  }

  note(text: string): void {
    this.reporter.note(text);
  }

  progress(text: string): void {
    this.reporter.progress(text);
  }

  private reportOutage(cause: string | null): void {
    if (cause === this.outage) return;
    this.outage = cause;
    const limit = this.options.once ? `for up to ${ONCE_PATIENCE_MS / 1000} s` : "until it answers";
    this.note(cause === null ? "The server answers again." : `${cause} Trying again ${limit}.`);
  }

  private reportRejection({ record, pointer, detail }: Rejection<OutgoingRecord>): void {
    const message = `The server rejected a ${record.type} record: ${pointer} ${detail}`;
    if (this.rejectionsShown.has(message) || this.rejectionsShown.size === MAX_REJECTIONS_SHOWN) return;
    this.rejectionsShown.add(message);
    this.note(message);
  }
}

function* withCluster<R extends OutgoingRecord>(records: Iterable<R>, cluster: string): Generator<R> {
  for (const record of records) yield record.cluster === undefined ? { ...record, cluster } : record;
}

async function print<R>(records: Iterable<R>): Promise<Delivery<R>> {
  let accepted = 0;
  for (const batch of inBatches(records)) {
    const lines = batch.map((record) => `${JSON.stringify(record)}\n`);
    if (!process.stdout.write(lines.join(""))) await once(process.stdout, "drain");
    accepted += batch.length;
  }
  return { accepted, duplicates: 0, rejected: [] };
}
