import type { IncomingMessage } from "node:http";
import { z } from "zod";
import { describeDelivery } from "@/lib/collect/common/wording";
import { logBytes } from "@/lib/collect/logs/log-bytes";
import { Outbox } from "@/lib/collect/logs/outbox";
import { Harvest } from "@/lib/collect/logs/parse/harvest";
import { isTimeZone } from "@/lib/collect/logs/parse/log-clock";
import { LogReader } from "@/lib/collect/logs/parse/log-reader";
import { summarise } from "@/lib/collect/logs/summary";
import { piecesOf } from "@/lib/http/body";
import { endpoint } from "@/lib/http/endpoint";
import { Problem } from "@/lib/http/problem";
import { name } from "@/lib/ingest/fields";
import { deliver } from "@/lib/ingest/thread";
import { DEFAULT_CLUSTER } from "@/lib/ingest/validate";
import { MEBIBYTE, MINUTE_MS } from "@/lib/shared/units";
import { noteRejections } from "./store/rejections";

const MAX_BYTES = 1024 * MEBIBYTE;
const MAX_UPLOADS = 4;
const RANGE_MARGIN_MS = 5 * MINUTE_MS;
const DEFAULT_BROKER = "uploaded log";

let uploadsInProgress = 0;

const uploadQuery = z.object({
  cluster: name.optional(),
  fileName: name.default("log"),
  timeZone: z.string().refine(isTimeZone, "must be a zone such as Europe/Berlin or UTC+2").default("UTC"),
  broker: name.optional(),
  appId: name.optional(),
  queryLogLength: z.coerce.number().int().positive().optional(),
});

interface UploadResult {
  cluster: string;
  accepted: number;
  duplicates: number;
  rejected: number;
  failures: number;
  shuffleReads: number;
  queries: number;
  /** A time range that holds every record, or null if there were none. */
  range: { from: Date; to: Date } | null;
  summary: string[];
}

export const postLog = endpoint({
  method: "POST",
  path: "/logs",
  scope: "ingest",
  summary: "Read a Spark, Flink or Pinot log, sent as the body, plain or gzipped",
  query: uploadQuery,
  async handle({ query, caller, request, incoming }): Promise<UploadResult> {
    const cluster = query.cluster ?? caller.cluster ?? DEFAULT_CLUSTER;
    if (cluster !== (caller.cluster ?? cluster)) {
      throw new Problem(403, `This token may report only for the cluster "${caller.cluster}".`);
    }
    if (request.headers.get("content-type")?.startsWith("multipart/")) {
      throw new Problem(415, "Send the log itself as the body, not a form: curl --data-binary @FILE.");
    }
    if (Number(request.headers.get("content-length")) > MAX_BYTES) throw tooLarge();
    if (uploadsInProgress >= MAX_UPLOADS) throw new Problem(503, "Other logs are being read. Send this one again.");
    uploadsInProgress++;
    try {
      return await readUpload(incoming, { ...query, cluster });
    } finally {
      uploadsInProgress--;
    }
  },
});

async function readUpload(
  incoming: IncomingMessage,
  query: z.infer<typeof uploadQuery> & { cluster: string },
): Promise<UploadResult> {
  const { cluster, fileName, timeZone, broker } = query;
  const totals = { accepted: 0, duplicates: 0, rejected: 0 };
  const harvest = new Harvest(cluster);
  const reader = new LogReader(harvest, fileName, { ...query, broker: broker ?? DEFAULT_BROKER });
  const outbox = new Outbox(harvest, async (records) => {
    const body = Buffer.from(JSON.stringify(records));
    const { accepted, duplicates, rejected } = await deliver({ body, isLines: false });
    totals.accepted += accepted;
    totals.duplicates += duplicates;
    totals.rejected += rejected.length;
    if (rejected.length > 0) await noteRejections({ name: `Upload of ${fileName}`, cluster }, rejected);
  });
  for await (const chunk of uploadedBytes(incoming)) {
    if (harvest.counts.bytes + chunk.length > MAX_BYTES) throw tooLarge();
    reader.push(chunk);
    await outbox.sendIfFull();
  }
  reader.end();
  harvest.release(0);
  await outbox.flush();
  const { failures, matches, skippedChecks, queries } = harvest.counts;
  const defaultBroker = broker === undefined ? DEFAULT_BROKER : undefined;
  const summary = [...summarise(harvest, { timeZone, defaultBroker }), ...describeDelivery(totals, cluster)];
  const { from, to } = harvest.span;
  const range = from > to ? null : { from: new Date(from - RANGE_MARGIN_MS), to: new Date(to + RANGE_MARGIN_MS) };
  return { cluster, range, ...totals, failures, shuffleReads: failures + matches + skippedChecks, queries, summary };
}

/** Zstandard is left to the command line: its decoder runs on the main thread, for as long as the file likes. */
async function* uploadedBytes(incoming: IncomingMessage): AsyncGenerator<Buffer> {
  try {
    yield* logBytes(piecesOf(incoming), ["gzip"]);
  } catch (error) {
    throw new Problem(400, `Cannot read the log: ${(error as Error).message}.`);
  }
}

function tooLarge(): Problem {
  return new Problem(413, "The log is over 1 GiB once unpacked. `shufflewatch collect logs` takes any size.");
}
