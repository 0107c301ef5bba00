import { z } from "zod";
import { endpoint } from "@/lib/http/endpoint";
import { clusterQuery, pageQuery, searchQuery } from "@/lib/http/list-query";
import { orNotFound } from "@/lib/http/problem";
import { sourceKind } from "./records";
import { listRejections } from "./store/read/rejections";
import { listSources, SOURCE_STATES } from "./store/read/sources";
import { retireSource } from "./store/silence";

const listQuery = z.object({ ...clusterQuery.shape, ...searchQuery.shape, ...pageQuery.shape });

export const getSources = endpoint({
  method: "GET",
  path: "/sources",
  scope: "read",
  summary: "List collectors and agents, those that need a person first",
  query: listQuery.extend({ state: z.enum(SOURCE_STATES).optional(), kind: sourceKind.optional() }),
  handle: ({ query }) => listSources(query, new Date()),
});

export const getRejections = endpoint({
  method: "GET",
  path: "/sources/rejections",
  scope: "read",
  summary: "List why records were rejected, by sender, newest first",
  query: listQuery,
  handle: ({ query }) => listRejections(query),
});

const deleteSource = endpoint({
  method: "DELETE",
  path: "/sources/{id}",
  scope: "respond",
  summary: "Retire a source that is gone for good, which resolves its incident",
  params: z.object({ id: z.guid() }),
  async handle({ params }): Promise<void> {
    orNotFound(await retireSource(params.id), "There is no such source.");
  },
});

export const sourceEndpoints = [getSources, getRejections, deleteSource];
