import { z } from "zod";
import { db } from "@/lib/db/client";
import { endpoint } from "@/lib/http/endpoint";
import { clusterQuery, pageQuery, searchQuery } from "@/lib/http/list-query";
import { optionalRangeQuery, rangeQuery } from "@/lib/http/range-query";
import { anyInstant, count, name } from "@/lib/ingest/fields";
import { DEFAULT_CLUSTER } from "@/lib/ingest/validate";
import { sql } from "./records";
import { DEFAULT_THRESHOLDS } from "./rules/readings";
import { VERDICTS } from "./rules/verdict";
import { readBrokerSeries, readInflation } from "./store/read/charts";
import { listRoutes } from "./store/read/diagnosis";
import { explain } from "./store/read/explain";
import { readQuery } from "./store/read/query-detail";
import { listQueries } from "./store/read/query-list";
import { listShapes } from "./store/read/shapes";
import { readTable } from "./store/read/table-detail";
import { listTables } from "./store/read/table-list";
import { setThresholds } from "./store/tables";

const tableParams = z.object({ cluster: name, table: name });
const scopeQuery = rangeQuery.extend(clusterQuery.shape);
const moment = anyInstant.refine((time) => time >= 0, "must not be before 1970");
const span = { spanFrom: moment.optional(), spanTo: moment.optional() };
const readings = z.int().min(1).max(100);

export const routingEndpoints = [
  endpoint({
    method: "GET",
    path: "/routing/inflation",
    scope: "read",
    summary: "Segments queried for each one needed over time, for the five worst tables",
    query: scopeQuery,
    handle: ({ query }) => readInflation(query),
  }),
  endpoint({
    method: "GET",
    path: "/routing/queries",
    scope: "read",
    summary: "List judged queries",
    query: z.object({
      ...clusterQuery.shape,
      ...pageQuery.shape,
      ...searchQuery.shape,
      ...optionalRangeQuery.shape,
      table: name.optional(),
      broker: name.optional(),
      verdict: z.enum(VERDICTS).optional(),
      shape: name.optional(),
      order: z.enum(["oldest", "newest"]).default("oldest"),
    }),
    handle: ({ query }) => listQueries(query),
  }),
  endpoint({
    method: "GET",
    path: "/routing/queries/{cluster}/{broker}/{requestId}",
    scope: "read",
    summary: "One query, replayed against its table as it then was",
    params: z.object({ cluster: name, broker: name, requestId: name }),
    query: z.object(span),
    handle: ({ params, query }) => readQuery(params, query),
  }),
  endpoint({
    method: "POST",
    path: "/routing/explain",
    scope: "read",
    summary: "The segments that a healthy broker would route any SQL to, from the newest snapshots",
    body: z.object({
      cluster: name.default(DEFAULT_CLUSTER),
      sql,
      now: anyInstant.nullish().transform((time) => time ?? undefined),
      multiCluster: z.boolean().optional(),
      maxNames: count.optional().describe("How many selected segments to name for each table; all by default"),
      ...span,
    }),
    handle: ({ body }) => explain(body),
  }),
  endpoint({
    method: "GET",
    path: "/routing/tables",
    scope: "read",
    summary: "List tables, worst first",
    query: scopeQuery.extend(pageQuery.shape).extend(searchQuery.shape),
    handle: ({ query }) => listTables(query),
  }),
  endpoint({
    method: "GET",
    path: "/routing/tables/{cluster}/{table}",
    scope: "read",
    summary: "A table's snapshots, findings and stuck segments",
    params: tableParams,
    query: z.object({
      maxNames: z.coerce
        .number()
        .pipe(count)
        .optional()
        .describe("How many stuck segments to name for each broker; all by default"),
    }),
    handle: ({ params, query }) => readTable(params.cluster, params.table, query.maxNames),
  }),
  endpoint({
    method: "GET",
    path: "/routing/tables/{cluster}/{table}/brokers",
    scope: "read",
    summary: "Each broker's routes to a table, with the cause, the remedy and whether it worked",
    params: tableParams,
    handle: async ({ params }) => ({ items: await listRoutes(params.cluster, params.table), next: null }),
  }),
  endpoint({
    method: "GET",
    path: "/routing/tables/{cluster}/{table}/series",
    scope: "read",
    summary: "Segments needed, queried and processed over time, for a table's twelve worst brokers",
    params: tableParams,
    query: rangeQuery,
    handle: async ({ params, query }) => ({
      items: await readBrokerSeries(params.cluster, params.table, query),
      next: null,
    }),
  }),
  endpoint({
    method: "GET",
    path: "/routing/tables/{cluster}/{table}/shapes",
    scope: "read",
    summary: "A table's queries grouped by shape and ranked by extra segments queried",
    params: tableParams,
    query: rangeQuery.extend(pageQuery.shape),
    handle: ({ params, query }) => listShapes(params.cluster, params.table, query),
  }),
  endpoint({
    method: "PUT",
    path: "/routing/tables/{cluster}/{table}/thresholds",
    scope: "admin",
    summary: "Set when a table's incidents open and resolve",
    params: tableParams,
    body: z.object({
      openAfter: readings.default(DEFAULT_THRESHOLDS.openAfter),
      resolveAfter: readings.default(DEFAULT_THRESHOLDS.resolveAfter),
      minDifference: count.min(1).default(DEFAULT_THRESHOLDS.minDifference),
      minInflation: z.number().min(1).default(DEFAULT_THRESHOLDS.minInflation),
    }),
    handle: ({ params, body }) => setThresholds(db(), params.cluster, params.table, body),
  }),
];
