import { z } from "zod";
import { readBody } from "@/lib/http/body";
import { type Endpoint, endpoint } from "@/lib/http/endpoint";
import { clusterQuery, pageQuery } from "@/lib/http/list-query";
import { orNotFound, Problem } from "@/lib/http/problem";
import { rangeQuery } from "@/lib/http/range-query";
import { name, text } from "@/lib/ingest/fields";
import { MAX_PLAN_FILE_BYTES } from "./limits";
import { engine, location } from "./plan-schema";
import { STATUSES } from "./rules/judge";
import { declareEngine, importPlans } from "./store/declare";
import { readMigration } from "./store/read/detail";
import { exportCsv } from "./store/read/export";
import { readProgress, readSummary } from "./store/read/fleet";
import { listMigrations } from "./store/read/list";
import { removeCheckpoint } from "./store/retention";

const NO_SUCH_CHECKPOINT = "There is no such checkpoint. It may have been removed.";

const filters = clusterQuery.extend({
  location: location.optional(),
  status: z
    .string()
    .transform((list) => list.split(","))
    .pipe(z.array(z.enum(STATUSES)))
    .optional()
    .describe("One or several, with commas"),
  blocker: text(64).optional(),
  scanned: z.literal("stale").optional().describe("Only those not scanned in the last hour"),
  q: text(512).trim().optional().describe("Part of a location, query name or query id"),
  sort: z.enum(["status", "location", "scanned"]).default("status"),
});

const checkpointParams = z.object({ cluster: name, id: name });

function checkpointId(id: string): string {
  return orNotFound(z.guid().safeParse(id).data, NO_SUCH_CHECKPOINT).toLowerCase();
}

export const migrationEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/migrations",
    scope: "read",
    summary: "List Spark checkpoints with their verdicts",
    query: filters.extend(pageQuery.shape),
    handle: ({ query }) => listMigrations(query, query.limit, query.cursor),
  }),
  endpoint({
    method: "GET",
    path: "/migrations/export",
    scope: "read",
    summary: "Download the list as CSV, which can be filled in and imported as plans",
    query: filters,
    handle: async ({ query }) =>
      new Response(await exportCsv(query), {
        headers: {
          "content-type": "text/csv; charset=utf-8",
          "content-disposition": 'attachment; filename="checkpoints.csv"',
        },
      }),
  }),
  endpoint({
    method: "GET",
    path: "/migrations/summary",
    scope: "read",
    summary: "Count checkpoints by status and by blocker, and give each cluster's engine",
    query: clusterQuery,
    handle: ({ query }) => readSummary(query.cluster),
  }),
  endpoint({
    method: "GET",
    path: "/migrations/progress",
    scope: "read",
    summary: "Chart checkpoints by stage over time",
    query: rangeQuery.extend(clusterQuery.shape),
    handle: ({ query }) => readProgress(query),
  }),
  endpoint({
    method: "POST",
    path: "/migrations/plans",
    scope: "respond",
    summary: "Declare plans from a body of JSON, NDJSON or CSV",
    query: clusterQuery,
    handle: async ({ incoming, query }) =>
      importPlans((await readBody(incoming, MAX_PLAN_FILE_BYTES)).toString(), query.cluster),
  }),
  endpoint({
    method: "POST",
    path: "/migrations/engine",
    scope: "respond",
    summary: "Declare a cluster's engine",
    body: z.object({ cluster: name, engine }),
    handle: ({ body }) => declareEngine(body),
  }),
  endpoint({
    method: "GET",
    path: "/migrations/{cluster}/{id}",
    scope: "read",
    summary: "Explain one checkpoint, with its sources, plan and history",
    params: checkpointParams,
    handle: async ({ params }) =>
      orNotFound(await readMigration(params.cluster, checkpointId(params.id)), NO_SUCH_CHECKPOINT),
  }),
  endpoint({
    method: "DELETE",
    path: "/migrations/{cluster}/{id}",
    scope: "admin",
    summary: "Forget a checkpoint and resolve its incident",
    params: checkpointParams,
    async handle({ params }) {
      if (!(await removeCheckpoint(params.cluster, checkpointId(params.id))))
        throw new Problem(404, NO_SUCH_CHECKPOINT);
    },
  }),
];
