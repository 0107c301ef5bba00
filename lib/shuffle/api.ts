import { z } from "zod";
import { endpoint } from "@/lib/http/endpoint";
import { clusterQuery, pageQuery, searchQuery } from "@/lib/http/list-query";
import { optionalRangeQuery, rangeQuery } from "@/lib/http/range-query";
import { int32, name } from "@/lib/ingest/fields";
import { MAX_COUNT } from "./limits";
import { OUTCOMES } from "./rules/story";
import { STATUSES } from "./rules/verdicts";
import { listApplications, readApplication } from "./store/read/applications";
import { readCoverage, readMismatches } from "./store/read/charts";
import { evidenceResponse } from "./store/read/evidence";
import { listFailures } from "./store/read/failures";
import { readPartition, readPartitionMap } from "./store/read/partitions";
import { listMappers, listReads, listRecords } from "./store/read/records";
import { listShuffles, readShuffle } from "./store/read/shuffles";

const MAX_FINDINGS = 10_000;

const id = z.coerce.number<string>().pipe(int32);
const index = id.pipe(z.number().min(0).max(MAX_COUNT));
const applicationKey = z.object({ cluster: name, appId: name });
const shuffleKey = applicationKey.extend({ shuffleId: id });
const listQuery = z.object({
  ...clusterQuery.shape,
  ...optionalRangeQuery.shape,
  ...searchQuery.shape,
  ...pageQuery.shape,
});
const chartQuery = clusterQuery.extend(rangeQuery.shape);
const withinApplication = { jobId: name.optional(), shuffleId: id.optional() };
const SHUFFLE = "/shuffles/{cluster}/{appId}/{shuffleId}";
const READ = { method: "GET", scope: "read" } as const;

export const shuffleEndpoints = [
  endpoint({
    ...READ,
    path: "/shuffles",
    summary: "List shuffles, newest first",
    query: listQuery.extend({ appId: name.optional(), jobId: name.optional(), status: z.enum(STATUSES).optional() }),
    handle: ({ query }) => listShuffles(query),
  }),
  endpoint({
    ...READ,
    path: "/shuffles/applications",
    summary: "List Spark applications and Flink jobs, with their outcome and coverage",
    query: listQuery.extend({ outcome: z.enum(OUTCOMES).optional(), check: z.literal("off").optional() }),
    handle: ({ query }) => listApplications(query),
  }),
  endpoint({
    ...READ,
    path: "/shuffles/failures",
    summary: "List failed and damaged reads, or those that share a task, host or worker",
    query: listQuery.extend({
      appId: name.optional(),
      ...withinApplication,
      kind: z.enum(["damaged", "blamed", "refused", "false_alarm"]).optional(),
      task: name.optional(),
      host: name.optional(),
      worker: name.optional(),
      sort: z.enum(["newest", "worst"]).default("newest"),
    }),
    handle: ({ query }) => listFailures(query),
  }),
  endpoint({
    ...READ,
    path: "/shuffles/mismatches",
    summary: "Chart damaged and failed reads over time",
    query: chartQuery,
    handle: ({ query }) => readMismatches(query),
  }),
  endpoint({
    ...READ,
    path: "/shuffles/coverage",
    summary: "Chart the share of written bytes that was verified, and count shuffles by status",
    query: chartQuery,
    handle: ({ query }) => readCoverage(query),
  }),
  endpoint({
    ...READ,
    path: "/shuffles/evidence",
    summary: "Download a shuffle, or an application's failures and their reruns, as NDJSON",
    query: applicationKey.extend(withinApplication),
    handle: ({ query }) => evidenceResponse(query),
  }),
  endpoint({
    ...READ,
    path: "/shuffles/{cluster}/{appId}",
    summary: "Say whether an application's output can be trusted",
    params: applicationKey,
    query: z.object({ jobId: name.optional() }),
    handle: ({ params, query }) => readApplication({ ...params, ...query }),
  }),
  endpoint({
    ...READ,
    path: SHUFFLE,
    summary: "Get a shuffle's status and findings",
    params: shuffleKey,
    query: z.object({
      findings: id
        .pipe(z.number().min(0).max(MAX_FINDINGS))
        .default(MAX_FINDINGS)
        .describe("The most findings to list."),
    }),
    handle: ({ params, query }) => readShuffle(params, query.findings),
  }),
  endpoint({
    ...READ,
    path: `${SHUFFLE}/mappers`,
    summary: "List a shuffle's mapper reports in order",
    params: shuffleKey,
    query: pageQuery,
    handle: ({ params, query }) => listMappers(params, query),
  }),
  endpoint({
    ...READ,
    path: `${SHUFFLE}/reads`,
    summary: "List a shuffle's reads in order, with their verdicts",
    params: shuffleKey,
    query: pageQuery.extend({ partitionId: id.optional() }),
    handle: ({ params, query }) => listReads(params, query),
  }),
  endpoint({
    ...READ,
    path: `${SHUFFLE}/records`,
    summary: "List all of a shuffle's reports in order, or its log lines",
    params: shuffleKey,
    query: pageQuery.extend({ source: z.enum(["reports", "logs"]).default("reports") }),
    handle: ({ params, query }) => listRecords(params, query),
  }),
  endpoint({
    ...READ,
    path: `${SHUFFLE}/partitions`,
    summary: "Map the states of a shuffle's partitions",
    params: shuffleKey,
    query: z.object({ first: index.optional(), end: index.optional() }),
    handle: ({ params, query }) => readPartitionMap(params, query),
  }),
  endpoint({
    ...READ,
    path: `${SHUFFLE}/partitions/{partitionId}`,
    summary: "List what each mapper wrote to a partition, with the damaged ones marked",
    params: shuffleKey.extend({ partitionId: id }),
    query: pageQuery.extend({ first: index.default(0) }),
    handle: ({ params, query }) => readPartition(params, params.partitionId, query),
  }),
];
