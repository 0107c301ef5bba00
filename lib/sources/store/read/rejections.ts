import { z } from "zod";
import { db } from "@/lib/db/client";
import { clusterWhere } from "@/lib/db/cluster-filter";
import { escapeLike } from "@/lib/db/sql";
import { type Page, readCursor, toPage } from "@/lib/http/list-query";
import { DEMO_PREFIX } from "@/lib/shared/demo-clusters";
import { cursorTime, type ListQuery } from "./sources";

export interface RejectionItem {
  id: string;
  source: string;
  cluster: string | null;
  pointer: string;
  detail: string;
  count: number;
  firstAt: Date;
  lastAt: Date;
}

/** Newest first. A rejection whose cluster is not known is shown for every real cluster. */
export async function listRejections({ cluster, search, limit, cursor }: ListQuery): Promise<Page<RejectionItem>> {
  const after = readCursor(cursor, z.tuple([cursorTime, z.guid()]));
  const inScope = [
    { cluster: clusterWhere(cluster) },
    ...(cluster?.startsWith(DEMO_PREFIX) ? [] : [{ cluster: null }]),
  ];
  const rows = await db().sourceRejection.findMany({
    where: {
      source: search ? { contains: escapeLike(search), mode: "insensitive" } : undefined,
      OR: inScope,
      AND: after && { OR: [{ lastAt: { lt: after[0] } }, { lastAt: after[0], id: { lt: after[1] } }] },
    },
    orderBy: [{ lastAt: "desc" }, { id: "desc" }],
    take: limit + 1,
  });
  return toPage(rows, limit, (row) => [row.lastAt, row.id]);
}
