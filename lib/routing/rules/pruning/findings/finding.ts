export type MissingRowsCause = "unsorted_in" | "not_over_and" | "sub_millisecond" | "date_trunc";

/** Something that follows from a query and a table alone, whatever state the broker is in. */
export type PruningFinding = { message: string; advice: string } & (
  | { code: "TIME_PRUNER_OFF"; needed: number }
  | { code: "FILTER_NOT_PRUNABLE"; expression: string; rewrite: string | null }
  | { code: "UNIT_MISMATCH"; literal: string; looksLike: string; columnUnit: string }
  | { code: "ROWS_MAY_BE_MISSING"; cause: MissingRowsCause; count: number; segments: string[] }
);
