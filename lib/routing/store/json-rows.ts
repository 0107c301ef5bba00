const UNSTORABLE_ESCAPE = /\\u(?:0000|d[89a-f])/;

function storable(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed().replaceAll("\0", "\uFFFD") : value;
}

/** Rows for `json_to_recordset`. SQL can hold NUL or half a surrogate pair, and Postgres takes neither. */
export function jsonRows(rows: object[]): string {
  const json = JSON.stringify(rows);
  return UNSTORABLE_ESCAPE.test(json) ? JSON.stringify(rows, storable) : json;
}
