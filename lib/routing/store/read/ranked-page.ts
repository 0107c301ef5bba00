import { z } from "zod";
import { type Page, type Paging, readCursor, toPage } from "@/lib/http/list-query";

/** Pages a ranking, where no row has a lasting sort key, by position. */
export async function rankedPage<Item>(
  { limit, cursor }: Paging,
  read: (offset: number, count: number) => Item[] | Promise<Item[]>,
): Promise<Page<Item>> {
  const offset = readCursor(cursor, z.int32().min(0)) ?? 0;
  return toPage(await read(offset, limit + 1), limit, () => offset + limit);
}
