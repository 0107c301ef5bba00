// One request past each limit, with the status and the words that refuse it.
import { gzipSync } from "node:zlib";
import { MEBIBYTE } from "@/lib/shared/units";
import { range } from "./workload";

export interface Oversized {
  limit: string;
  body(): string | Buffer;
  headers?: Record<string, string>;
  status: number;
  refusal: RegExp;
}

const NDJSON = { "content-type": "application/x-ndjson" };
const repeated = (item: string, count: number) => `${item},`.repeat(count - 1) + item;
const keyed = (count: number, entry: (index: number) => string) => `{${range(count).map(entry).join(",")}}`;

const mapper = (fields: string) =>
  `{"type":"shuffle.mapper","appId":"a","shuffleId":0,"mapId":0,"attemptId":0,"numPartitions":1,${fields}}`;
const query = (sql: string) =>
  JSON.stringify({ type: "routing.query", broker: "b", requestId: "1", numSegmentsQueried: 1, sql });
const snapshot = (fields: string) => `{"type":"routing.snapshot","table":"t_OFFLINE","timeColumn":null,${fields}}`;
const scan = (files: string) => `{"type":"migration.checkpoint","location":"/c","files":${files}}`;

const rejected = (limit: string, refusal: RegExp, body: () => string): Oversized => ({
  limit,
  body,
  status: 422,
  refusal,
});

export const OVERSIZED: Oversized[] = [
  { limit: "body", body: () => Buffer.alloc(65 * MEBIBYTE, " "), status: 413, refusal: /over 64 MiB/ },
  {
    limit: "gzipped body",
    body: () => Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(MEBIBYTE, " ")))),
    headers: { "content-encoding": "gzip" },
    status: 413,
    refusal: /over 64 MiB/,
  },
  {
    limit: "records in an array",
    body: () => `[${repeated("{}", 20_000_000)}]`,
    status: 413,
    refusal: /500,000 records/,
  },
  { limit: "lines", body: () => "x\n".repeat(30_000_000), headers: NDJSON, status: 413, refusal: /500,000 records/ },
  rejected("JSON nesting", /64 levels/, () => `{"a":${"[".repeat(30_000_000)}${"]".repeat(30_000_000)}}`),
  rejected("objects in a record", /objects and arrays/, () => `{"a":[${repeated("{}", 20_000_000)}]}`),
  rejected("values in a record", /5,000,000 values/, () => `{"a":[${repeated("1", 30_000_000)}]}`),
  rejected("keys in an object", /1,000,000 keys/, () => keyed(4_000_000, (index) => `"k${index}":0`)),
  rejected(
    "name",
    /512 characters/,
    () => `{"type":"shuffle.expired","shuffleId":0,"appId":"${"a".repeat(60 * MEBIBYTE)}"}`,
  ),
  rejected("mappers", /1,000,000/, () =>
    mapper('"numMappers":1000001,"crc32PerPartition":[],"bytesWrittenPerPartition":[]'),
  ),
  rejected("partitions", /1,000,000 values/, () =>
    mapper(`"numMappers":1,"crc32PerPartition":[${repeated("1", 4_000_000)}],"bytesWrittenPerPartition":[]`),
  ),
  rejected("SQL", /1 MiB of SQL/, () => query(" ".repeat(60 * MEBIBYTE))),
  rejected("segments", /1,000,000/, () => snapshot(`"segments":${keyed(1_000_001, (index) => `"s${index}":null`)}`)),
  rejected("a list of the wrong type", /pruners/, () =>
    snapshot(`"segments":{},"pruners":[${repeated("1", 4_000_000)}]`),
  ),
  rejected("columns of the wrong type", /columns/, () =>
    snapshot(`"segments":{},"columns":${keyed(900_000, (index) => `"c${index}":1`)}`),
  ),
  rejected("files", /200000 paths/, () => scan(keyed(200_001, (index) => `"offsets/${index}":null`))),
  rejected("files of the wrong type", /files/, () => scan(keyed(900_000, (index) => `"offsets/${index}":1`))),
  rejected("text beside a 64-bit number", /4 MiB/, () =>
    scan(`{"offsets/0":"${"x".repeat(60 * MEBIBYTE)}"},"id":${2n ** 62n}`),
  ),
  rejected("file size", /4 MiB/, () => scan(`{"offsets/0":"${"x".repeat(60 * MEBIBYTE)}"}`)),
];
