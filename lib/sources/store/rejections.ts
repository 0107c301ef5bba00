import type { Refusal } from "@/lib/area";
import { db } from "@/lib/db/client";
import { jsonRows } from "@/lib/db/json-rows";
import { subjectId } from "@/lib/db/subject-id";
import { storable } from "../records";

const MAX_REASONS_PER_SOURCE = 20;
const MAX_REASONS = 2000;

export interface Sender {
  name: string;
  cluster?: string;
}

/** Counts rejections by reason. Reasons that differ only in their numbers are one, shown by its latest wording. */
export async function noteRejections(sender: Sender, rejected: Refusal[]): Promise<void> {
  const reasons = new Map<string, Refusal & { count: number }>();
  for (const { pointer, detail } of rejected) {
    const kind = `${pointer} ${detail}`.replace(/\d+/g, "0");
    const count = (reasons.get(kind)?.count ?? 0) + 1;
    if (count > 1 || reasons.size < MAX_REASONS_PER_SOURCE) reasons.set(kind, { pointer, detail, count });
  }
  const now = new Date();
  const rows = [...reasons].map(([kind, { pointer, detail, count }]) => ({
    id: subjectId(sender.cluster ?? "", sender.name, kind),
    pointer: storable(pointer),
    detail: storable(detail),
    count,
  }));
  const stored = await db().$queryRaw<{ isNew: boolean }[]>`
    INSERT INTO source_rejections AS kept (id, source, cluster, pointer, detail, count, first_at, last_at)
    SELECT id, ${sender.name}, coalesce(${sender.cluster ?? null}::text, heard.cluster), pointer, detail, count, ${now}, ${now}
    FROM jsonb_to_recordset(${jsonRows(rows)}::jsonb) AS reason(id uuid, pointer text, detail text, count float8)
    LEFT JOIN (SELECT min(cluster) AS cluster FROM sources WHERE name = ${sender.name} HAVING min(cluster) = max(cluster))
      AS heard ON true
    ORDER BY id
    ON CONFLICT (id) DO UPDATE SET
      cluster = excluded.cluster, pointer = excluded.pointer, detail = excluded.detail,
      count = kept.count + excluded.count, last_at = excluded.last_at
    RETURNING first_at = last_at AS "isNew"`;
  if (stored.some(({ isNew }) => isNew)) await dropOldestReasons();
}

async function dropOldestReasons(): Promise<void> {
  await db().$executeRaw`
    DELETE FROM source_rejections WHERE id IN (
      SELECT id FROM source_rejections JOIN (
        SELECT id, row_number() OVER (PARTITION BY source ORDER BY last_at DESC, id) AS in_source,
          row_number() OVER (ORDER BY last_at DESC, id) AS overall
        FROM source_rejections) AS ranked USING (id)
      WHERE in_source > ${MAX_REASONS_PER_SOURCE} OR overall > ${MAX_REASONS}
      FOR UPDATE OF source_rejections SKIP LOCKED)`;
}
