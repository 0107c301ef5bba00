import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { constants, gzip } from "node:zlib";
import type { ServerAddress } from "@/lib/cli/server-address";
import { MEBIBYTE } from "@/lib/shared/units";
import { type Attempt, DeliveryError, postIngest } from "./ingest-request";

const BATCH_RECORDS = 2000;
const BATCH_BYTES = 4 * MEBIBYTE;
const MAX_BODY_BYTES = 64 * MEBIBYTE;
const MAX_PAUSE_MS = 15_000;
const MAX_RETRY_AFTER_MS = 300_000;

const compress = promisify(gzip);

export interface Rejection<R> {
  record: R;
  pointer: string;
  detail: string;
}

export interface Delivery<R> {
  accepted: number;
  duplicates: number;
  rejected: Rejection<R>[];
}

export interface SenderOptions {
  /** The name under which the Sources page lists rejected records. */
  source?: string;
  /** Default: SHUFFLEWATCH_URL and SHUFFLEWATCH_TOKEN, or the local server. */
  address?: ServerAddress;
  /** How long one batch waits for a server that is down. Default: for ever. */
  patienceMs?: number;
  firstPauseMs?: number;
  /** Ends the waiting. */
  signal?: AbortSignal;
  /** Called with the cause after each failed attempt, and with null once the server answers again. */
  onOutage?: (cause: string | null) => void;
}

/**
 * Sends records in order, one batch at a time. There is no queue: while the server is down, `send` does not
 * return, so the caller stops reading and memory stays flat.
 */
export class Sender {
  constructor(private readonly options: SenderOptions = {}) {}

  async send<R extends object>(records: Iterable<R>): Promise<Delivery<R>> {
    const delivery: Delivery<R> = { accepted: 0, duplicates: 0, rejected: [] };
    for (const batch of inBatches(records)) await this.deliver(batch, delivery);
    return delivery;
  }

  private async deliver<R>(batch: R[], delivery: Delivery<R>): Promise<void> {
    const reply = await this.post(bodyOf(batch));
    if (reply.outcome === "answered") {
      delivery.accepted += reply.accepted;
      delivery.duplicates += reply.duplicates;
      for (const { index, pointer, detail } of reply.rejected) {
        delivery.rejected.push({ record: batch[index], pointer, detail });
      }
    } else if (batch.length === 1) {
      const detail = "is larger than the server, or a proxy before it, accepts";
      delivery.rejected.push({ record: batch[0], pointer: "#", detail });
    } else {
      const half = batch.length >> 1;
      await this.deliver(batch.slice(0, half), delivery);
      await this.deliver(batch.slice(half), delivery);
    }
  }

  private async post(body: Buffer | null): Promise<Exclude<Attempt, { outcome: "unavailable" }>> {
    if (!body) return { outcome: "too_large" };
    const { source, address, signal, onOutage, patienceMs = Infinity, firstPauseMs = 500 } = this.options;
    const gzipped = await compress(body, { level: constants.Z_BEST_SPEED, chunkSize: 2 ** 18 });
    const deadline = Date.now() + patienceMs;
    for (let failures = 0; ; failures++) {
      const attempt = await postIngest({ gzipped, source, address, signal });
      if (attempt.outcome !== "unavailable") {
        if (failures > 0) onOutage?.(null);
        return attempt;
      }
      if (signal?.aborted || Date.now() >= deadline) throw new DeliveryError(attempt.cause);
      onOutage?.(attempt.cause);
      const backoff = Math.min(firstPauseMs * 2 ** failures, MAX_PAUSE_MS) * (0.5 + Math.random() / 2);
      const wanted = Math.max(backoff, Math.min(attempt.retryAfterMs, MAX_RETRY_AFTER_MS));
      await pause(Math.min(wanted, deadline - Date.now()), signal);
    }
  }
}

export function* inBatches<R>(records: Iterable<R>): Generator<R[]> {
  let batch: R[] = [];
  for (const record of records) {
    if (batch.push(record) < BATCH_RECORDS) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

/** Null if the batch is too large for one request. One call for a whole array takes half the time of one a record. */
function bodyOf(batch: unknown[]): Buffer | null {
  try {
    const body = Buffer.from(JSON.stringify(batch));
    return body.length > (batch.length > 1 ? BATCH_BYTES : MAX_BODY_BYTES) ? null : body;
  } catch (error) {
    // Longer than a string can be.
    if (error instanceof RangeError) return null;
    throw error;
  }
}

/** Waits, and returns early without an error once `signal` is aborted. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await sleep(Math.max(ms, 0), undefined, { signal }).catch(() => {});
}
