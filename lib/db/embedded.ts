import { once } from "node:events";
import { Duplex } from "node:stream";
import { Worker } from "node:worker_threads";
import type { PoolConfig } from "pg";
import { log } from "@/lib/log";

export type WorkerRequest = "close" | { connection: number; isFirst: boolean; messages: Uint8Array[] };

let connections = 0;

/** What `pg` expects of a socket, carried over the worker's port: no other process can reach the database. */
class WorkerSocket extends Duplex {
  private readonly connection = connections++;
  private isFirst = true;

  constructor(private readonly worker: Worker) {
    super({ allowHalfOpen: false });
    const receive = ({ connection, bytes }: { connection: number; bytes: Uint8Array }): void => {
      if (connection === this.connection) this.push(bytes);
    };
    const drop = (): unknown => this.destroy(new Error("The embedded database stopped."));
    worker.on("message", receive).on("exit", drop);
    this.once("close", () => worker.off("message", receive).off("exit", drop));
  }

  connect(): void {
    process.nextTick(() => this.emit("connect"));
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  /** `pg` writes whole protocol messages, and corks those of one query into one call. */
  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    // Copied, because a small Buffer is a view of a shared pool, and posting a view sends all of it.
    const messages = writes.map(({ chunk }) => new Uint8Array(chunk));
    const request: WorkerRequest = { connection: this.connection, isFirst: this.isFirst, messages };
    this.isFirst = false;
    this.worker.postMessage(
      request,
      messages.map(({ buffer }) => buffer),
    );
    done();
  }

  override _final(done: () => void): void {
    this.push(null);
    done();
  }
}

export interface EmbeddedDatabase {
  poolConfig: PoolConfig;
  close(): Promise<void>;
}

/** PGlite in a worker thread, started by the first connection and again after a crash. */
export function embeddedDatabase(directory: string): EmbeddedDatabase {
  let worker: Worker | undefined;
  const start = (): Worker =>
    new Worker(new URL("./embedded-worker.js", import.meta.url), { workerData: directory, execArgv: [] })
      .on("error", (error) => log.error({ cause: error.message }, "the embedded database stopped"))
      .on("exit", () => (worker = undefined));
  return {
    // PGlite has one session, so a second connection would share the first one's transaction.
    poolConfig: {
      max: 1,
      idleTimeoutMillis: 0,
      ssl: false,
      user: "postgres",
      database: "postgres",
      stream: () => new WorkerSocket((worker ??= start())),
    },
    async close(): Promise<void> {
      if (!worker) return;
      worker.postMessage("close" satisfies WorkerRequest);
      await once(worker, "exit");
    },
  };
}
