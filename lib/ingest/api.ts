import { unescape } from "node:querystring";
import type { Feature } from "@/lib/area";
import { areas } from "@/lib/areas";
import { readBody } from "@/lib/http/body";
import { type Call, endpoint } from "@/lib/http/endpoint";
import { Problem } from "@/lib/http/problem";
import { MEBIBYTE } from "@/lib/shared/units";
import { admit } from "./admission";
import { forgetCluster, listClusters } from "./cluster-reports";
import { name } from "./fields";
import type { IngestResult } from "./ingest";
import { deliver } from "./thread";

const BODY_LIMIT = 64 * MEBIBYTE;
const NDJSON_TYPES = /^application\/(x-)?(ndjson|jsonl|jsonlines)\b/i;

async function reportRejections({ request, caller }: Call, { rejected }: IngestResult): Promise<void> {
  const stated = name.safeParse(unescape(request.headers.get("shufflewatch-source") ?? ""));
  const source = { name: stated.data ?? caller.name, cluster: caller.cluster };
  for (const area of areas) await area.noteRejections?.(source, rejected);
}

const postIngest = endpoint({
  method: "POST",
  path: "/ingest",
  scope: "ingest",
  summary: "Store and judge one record, an array of records, or NDJSON",
  async handle(call): Promise<IngestResult> {
    const { request, incoming, caller } = call;
    const isLines = NDJSON_TYPES.test(request.headers.get("content-type") ?? "");
    const result = await admit(async (onBytes) =>
      deliver({ body: await readBody(incoming, BODY_LIMIT, onBytes), isLines, boundCluster: caller.cluster }),
    );
    const { accepted, duplicates, rejected } = result;
    if (rejected.length === 0) return result;
    await reportRejections(call, result);
    if (accepted + duplicates > 0) return result;
    const [{ index, pointer, detail }] = rejected;
    throw new Problem(422, `No record was valid. Record ${index}, at ${pointer}: ${detail}`, { ...result });
  },
});

export const getClusters = endpoint({
  method: "GET",
  path: "/clusters",
  scope: "read",
  summary: "List the clusters that have reported, and when each last did",
  handle: async () => ({ items: await listClusters(), next: null }),
});

export const ingestFeature: Feature = { endpoints: [postIngest, getClusters], removeCluster: forgetCluster };
