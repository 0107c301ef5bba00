/** Levels of brackets, calls, NOTs and chained arithmetic in one expression. */
export const MAX_SQL_NESTING = 256;

export const MAX_IN_VALUES = 100_000;

/** Time intervals handled for one filter, summed over its levels: a long IN list is handled again by each level above it. */
export const MAX_INTERVAL_STEPS = 1_000_000;
