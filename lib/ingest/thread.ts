import { Worker } from "node:worker_threads";
import { Problem } from "@/lib/http/problem";
import { log } from "@/lib/log";
import { countRecords } from "@/lib/metrics/instruments";
import { ingestBody, type Delivery, type IngestResult } from "./ingest";

export type Order = { id: number; delivery: Delivery };
export type Answer = { id: number } & ({ result: IngestResult } | Pick<Problem, "status" | "message" | "members">);

const unanswered = new Map<number, { resolve(result: IngestResult): void; reject(error: Problem): void }>();
let orders = 0;
let isThreaded = false;
let worker: Worker | undefined;

function settle(answer: Answer): void {
  const { resolve, reject } = unanswered.get(answer.id)!;
  unanswered.delete(answer.id);
  if ("result" in answer) resolve(answer.result);
  else reject(new Problem(answer.status, answer.message, answer.members));
}

function startWorker(): Worker {
  return new Worker(new URL("./ingest-worker.js", import.meta.url))
    .on("message", settle)
    .on("error", (error) => log.error({ cause: error.message }, "the ingest thread stopped"))
    .on("exit", () => {
      worker = undefined;
      const message = "These reports may not have been stored. Send them again.";
      for (const id of unanswered.keys()) settle({ id, status: 503, message, members: {} });
    });
}

/**
 * Moves ingest to a thread with connections of its own, so that pages do not wait behind it. It needs the built
 * product and a Postgres server. The thread ends with the process.
 */
export function startIngestThread(): void {
  isThreaded = true;
  worker = startWorker();
}

function handOver(delivery: Delivery): Promise<IngestResult> {
  // A small Buffer is a view of a shared pool, which cannot be handed over.
  const body = delivery.body.length === delivery.body.buffer.byteLength ? delivery.body : new Uint8Array(delivery.body);
  const order: Order = { id: orders++, delivery: { ...delivery, body } };
  (worker ??= startWorker()).postMessage(order, [body.buffer as ArrayBuffer]);
  return new Promise((resolve, reject) => unanswered.set(order.id, { resolve, reject }));
}

/** Stores and judges the records of a body, which the caller may not use afterwards. */
export async function deliver(delivery: Delivery): Promise<IngestResult> {
  const result = await (isThreaded ? handOver : ingestBody)(delivery);
  countRecords("accepted", result.accepted);
  countRecords("duplicate", result.duplicates);
  countRecords("rejected", result.rejected.length);
  return result;
}
