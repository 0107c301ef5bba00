import { setImmediate as nextTurn } from "node:timers/promises";
import { MEBIBYTE } from "@/lib/shared/units";
import type { Harvest, LogRecord } from "./parse/harvest";

const FULL_RECORDS = 1500;
/** A record's strings are slices that keep the text they came from in memory, so a sparse log is sent on by size. */
const FULL_BYTES = 16 * MEBIBYTE;

/** Sends a harvest's records one batch at a time, while the next batch is being read. */
export class Outbox {
  private inFlight: Promise<unknown> = Promise.resolve();
  private bytesAtLastSend = 0;

  constructor(
    private readonly harvest: Harvest,
    private readonly send: (records: LogRecord[]) => Promise<unknown>,
  ) {}

  async sendIfFull(): Promise<void> {
    const { readyCount, counts } = this.harvest;
    if (readyCount >= FULL_RECORDS || counts.bytes - this.bytesAtLastSend >= FULL_BYTES) await this.startNext();
    // The batch in flight moves on only between turns of the event loop.
    await nextTurn();
  }

  /** Returns once every record so far has arrived. */
  async flush(): Promise<void> {
    await this.startNext();
    await this.inFlight;
  }

  private async startNext(): Promise<void> {
    await this.inFlight;
    this.bytesAtLastSend = this.harvest.counts.bytes;
    if (this.harvest.readyCount === 0) return;
    this.inFlight = this.send(this.harvest.takeRecords());
    // A failure is thrown where the batch is next awaited, not as an unhandled rejection before then.
    this.inFlight.catch(() => {});
  }
}
