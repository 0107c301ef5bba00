export type TableType = "OFFLINE" | "REALTIME";

export interface TableName {
  /** Without the type suffix. The halves of a hybrid table share it. */
  name: string;
  type: TableType | null;
}

/** Pinot matches table names in any case, and `default.trips` is `trips`. */
export function splitTableName(table: string): TableName {
  const bare = table.replace(/^default\./i, "");
  const match = /^(.+)_(OFFLINE|REALTIME)$/is.exec(bare);
  return match ? { name: match[1], type: match[2].toUpperCase() as TableType } : { name: bare, type: null };
}

export function isSameTable(left: string, right: string): boolean {
  const [a, b] = [splitTableName(left), splitTableName(right)];
  return a.type === b.type && a.name.toLowerCase() === b.name.toLowerCase();
}
