import { setImmediate as nextTurn } from "node:timers/promises";
import type { RejectedRecord } from "@/lib/area";
import { areas } from "@/lib/areas";
import { parseLines, parseRecords } from "./parse-body";
import { createValidator, type ValidRecord, type Validator } from "./validate";
import { write } from "./write-queue";

export interface IngestResult {
  accepted: number;
  duplicates: number;
  rejected: RejectedRecord[];
}

export interface Delivery {
  body: Uint8Array;
  /** NDJSON, and not one JSON value. */
  isLines: boolean;
  /** The one cluster that the sender may report for. */
  boundCluster?: string;
}

/** Parsing pauses this often, so that a large body does not hold up other requests. */
const TURN_MS = 5;

// Made on first use, since a server with an ingest thread needs it only there.
let validate: Validator | undefined;

/** Validates, stores and judges a body's records, and returns once they are committed. */
export async function ingestBody({ body, isLines, boundCluster }: Delivery): Promise<IngestResult> {
  const entries = (isLines ? parseLines : parseRecords)(Buffer.from(body.buffer, body.byteOffset, body.length));
  validate ??= createValidator(areas);
  const arrival = { time: Date.now(), boundCluster };
  const result: IngestResult = { accepted: 0, duplicates: 0, rejected: [] };
  const valid: ValidRecord[] = [];
  const indexes: number[] = [];
  let turnEnd = arrival.time + TURN_MS;
  for (const entry of entries) {
    const index = valid.length + result.rejected.length;
    const checked = validate(entry, arrival);
    if ("record" in checked) {
      valid.push(checked);
      indexes.push(index);
    } else result.rejected.push({ index, ...checked });
    if (Date.now() > turnEnd) turnEnd = (await nextTurn().then(Date.now)) + TURN_MS;
  }
  (await write(valid)).forEach((outcome, at) => {
    if (outcome === "accepted") result.accepted++;
    else if (outcome === "duplicate") result.duplicates++;
    else result.rejected.push({ index: indexes[at], ...outcome });
  });
  result.rejected.sort((a, b) => a.index - b.index);
  return result;
}
