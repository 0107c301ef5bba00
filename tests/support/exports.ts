import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

export const linesOf = (file: string) => gunzipSync(readFileSync(file)).toString().trimEnd().split("\n");

/** Each table's rows in an export, sorted. */
export function rowsOf(file: string) {
  const tables: Record<string, string[]> = {};
  for (const { table, rows } of linesOf(file).map((line) => JSON.parse(line))) {
    if (table) tables[table] = [...(tables[table] ?? []), ...rows].sort();
  }
  return tables;
}
