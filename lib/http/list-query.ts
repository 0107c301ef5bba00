import { z } from "zod";
import { name, text } from "@/lib/ingest/fields";
import { Problem } from "./problem";

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export interface Paging {
  limit: number;
  cursor?: string;
}

export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: z.string().max(8192).optional(),
});

export const clusterQuery = z.object({ cluster: name.optional() });

export const searchQuery = z.object({ search: text(512).trim().optional() });

/** Makes a page from up to `limit + 1` rows. The cursor is the sort key of its last item. */
export function toPage<Row>(rows: Row[], limit: number, keyOf: (row: Row) => unknown): Page<Row> {
  const items = rows.slice(0, limit);
  const next = rows.length > limit ? Buffer.from(JSON.stringify(keyOf(items[limit - 1]))).toString("base64url") : null;
  return { items, next };
}

export function readCursor<Key>(cursor: string | undefined, key: z.ZodType<Key>): Key | undefined {
  if (cursor === undefined) return undefined;
  try {
    return key.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw new Problem(400, "The cursor is not one that this list gave out. Start again without it.");
  }
}
