// Runs PGlite off the main thread. It is JavaScript because a worker thread has no TypeScript loader.
import { fsyncSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";

const parent = /** @type {import("node:worker_threads").MessagePort} */ (parentPort);

const database = await PGlite.create(workerData, {
  startParams: [
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
    ...["fsync=on", "wal_sync_method=fsync", "timezone=UTC", "shared_buffers=64MB"].flatMap((pair) => ["-c", pair]),
  ],
});

// PGlite's file system ignores fsync, so a power cut would lose acknowledged writes. This hook is private API.
const { rows } = await database.query("SHOW data_directory");
const versionFile = `${/** @type {{ data_directory: string }} */ (rows[0]).data_directory}/PG_VERSION`;
const { node } = /** @type {any} */ (database).Module.FS.lookupPath(versionFile);
node.stream_ops.fsync = (/** @type {{ nfd?: number }} */ stream) => {
  if (stream.nfd !== undefined) fsyncSync(stream.nfd);
  return 0;
};

/** @param {import("./embedded").WorkerRequest} request */
async function answer(request) {
  if (request === "close") {
    await database.close();
    return parent.close();
  }
  // Each connection takes over the one session, and must not inherit an open transaction.
  if (request.isFirst && database.isInTransaction()) await database.exec("ROLLBACK");
  /** @type {Uint8Array[]} */
  const replies = [];
  for (const message of request.messages) {
    await database.execProtocolRawStream(message, { onRawData: (data) => replies.push(data.slice()) });
  }
  if (replies.length > 0) parent.postMessage({ connection: request.connection, bytes: Buffer.concat(replies) });
}

// A failure is left unhandled on purpose: it ends this thread, and the next connection starts a new one.
let previous = Promise.resolve();
parent.on("message", (request) => {
  previous = previous.then(() => answer(request));
});
