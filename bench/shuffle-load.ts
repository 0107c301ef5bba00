// Sends a seeded shuffle to the product, times it, and checks its verdict.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { Client } from "@/tests/support/client";
import { shuffleRecords, type ShuffleShape } from "@/tests/support/workload";
import { percentile } from "./measure";
import { bodiesOf, postAll } from "./product";

export type Shape = Omit<ShuffleShape, "cluster" | "appId">;

export const CLUSTER = "bench";
const READS_A_REQUEST = 500;
/** A body of about a megabyte. */
export const CELLS_A_REQUEST = 50_000;
const APP_ID = "00000000-0000-0000-0000-000000000000";

export interface Load {
  shape: Shape;
  registration: Buffer[];
  mappers: Buffer[];
  readers: Buffer[];
}

export function loadOf(shape: Shape, mappersARequest = Math.ceil(CELLS_A_REQUEST / shape.partitions)): Load {
  const records = [...shuffleRecords({ cluster: CLUSTER, appId: APP_ID, ...shape })];
  return {
    shape,
    registration: [...bodiesOf(records.slice(0, 1), 1)],
    mappers: [...bodiesOf(records.slice(1, 1 + shape.mappers), mappersARequest)],
    readers: [...bodiesOf(records.slice(1 + shape.mappers), READS_A_REQUEST)],
  };
}

export function describe({ mappers, partitions, sparseness, lostMapper }: Shape): string {
  const size = `${mappers.toLocaleString("en")} × ${partitions.toLocaleString("en")}`;
  return `${size}, ${sparseness ? "sparse" : "dense"}, ${lostMapper === undefined ? "healthy" : "damaged"}`;
}

export async function checkVerdict(api: Client, path: string, { lostMapper }: Shape): Promise<void> {
  const { status, findings } = await api.get(path);
  const found = findings.map(({ code, mapIds }: { code: string; mapIds: number[] }) => [code, mapIds]);
  const expected = lostMapper === undefined ? ["verified", []] : ["mismatch", [["OUTPUT_LOST", [lostMapper]]]];
  assert.deepEqual([status, found], expected);
}

export interface Sent {
  path: string;
  mapperSeconds: number;
  readerSeconds: number;
}

/** Sends the load as a new application. */
export async function send(api: Client, load: Load): Promise<Sent> {
  const appId = randomUUID();
  const post = (bodies: Buffer[]): Promise<number> =>
    postAll(
      api,
      bodies.map((body) => Buffer.from(body.toString().replaceAll(APP_ID, appId))),
    );
  await post(load.registration);
  const times = { mapperSeconds: await post(load.mappers), readerSeconds: await post(load.readers) };
  const path = `/shuffles/${CLUSTER}/${appId}/0`;
  await checkVerdict(api, path, load.shape);
  return { path, ...times };
}

/** The median times of several sendings, after one to warm up. */
export async function sendRepeatedly(api: Client, load: Load, runs = 3): Promise<Sent> {
  const { path } = await send(api, load);
  const all: Sent[] = [];
  while (all.length < runs) all.push(await send(api, load));
  const median = (field: "mapperSeconds" | "readerSeconds"): number =>
    percentile(
      all.map((sent) => sent[field]),
      0.5,
    );
  return { path, mapperSeconds: median("mapperSeconds"), readerSeconds: median("readerSeconds") };
}

/** What the browser asks for to show a shuffle with its first partition open. */
export function shufflePageRequests(path: string): string[] {
  const [, , cluster, appId, shuffleId] = path.split("/");
  return [
    `${path}?findings=0`,
    `${path}/partitions`,
    `${path}/partitions/0?limit=10`,
    `${path}/reads?limit=20`,
    `${path}/reads?limit=20&partitionId=0`,
    `/shuffles/failures?${new URLSearchParams({ cluster, appId, shuffleId, sort: "worst", limit: "5" })}`,
  ];
}
