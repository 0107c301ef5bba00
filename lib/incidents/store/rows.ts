import { Prisma } from "@/lib/db/client";
import { jsonRows } from "@/lib/db/json-rows";
import type { Transaction } from "@/lib/db/transaction";

export type Row = Record<string, unknown>;

const toColumn = (field: string): string => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const toField = (column: string): string => column.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

/** Reads whole rows of a raw query as the model that they were written from. */
export function fromRows<Model>(rows: Row[]): Model[] {
  return rows.map(
    (row) => Object.fromEntries(Object.entries(row).map(([column, value]) => [toField(column), value])) as Model,
  );
}

/**
 * Inserts models in their order, in one statement, where Prisma's `createMany` would be ten times slower.
 * A row that meets `conflict.key` replaces the stored one, or only locks it.
 */
export async function insertRows(
  tx: Transaction,
  table: "incidents" | "incident_parts" | "incident_entries" | "deliveries",
  models: object[],
  conflict?: { key: string; then: "replace" | "lock" },
): Promise<void> {
  if (models.length === 0) return;
  const columns = Object.keys(models[0]).map(toColumn);
  const rows = models.map((model) =>
    Object.fromEntries(Object.entries(model).map(([field, value]) => [toColumn(field), value])),
  );
  const updates = columns.map((column) => `${column} = excluded.${column}`).join();
  const onConflict = conflict
    ? `ON CONFLICT (${conflict.key}) DO UPDATE SET ${updates} WHERE ${conflict.then === "replace"}`
    : "";
  await tx.$executeRaw`
    INSERT INTO ${Prisma.raw(`${table} (${columns.join()}) SELECT ${columns.join()}`)}
    FROM json_populate_recordset(NULL::${Prisma.raw(table)}, ${jsonRows(rows)}::json)
    ${Prisma.raw(onConflict)}`;
}
