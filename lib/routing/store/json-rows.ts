const UNSTORABLE_ESCAPE = /\\u(?:0000|d[89a-f])/;

function storable(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed().replaceAll("\0", "\uFFFD") : value;
}

/** SQL can hold NUL or half a surrogate pair, and Postgres takes neither. */
function storableJson(write: (replacer?: typeof storable) => string): string {
  const json = write();
  return UNSTORABLE_ESCAPE.test(json) ? write(storable) : json;
}

/** Rows for `json_to_recordset`. */
export function jsonRows(rows: object[]): string {
  return storableJson((replacer) => JSON.stringify(rows, replacer));
}

export function jsonLines(values: object[]): string {
  return storableJson((replacer) => values.map((value) => JSON.stringify(value, replacer)).join("\n"));
}
