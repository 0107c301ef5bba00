import { MEBIBYTE } from "@/lib/shared/units";

/** Sources of one query. */
export const MAX_SOURCES = 1000;

export const MAX_FILE_BYTES = 4 * MEBIBYTE;

/** Files in one scan. */
export const MAX_PATHS = 200_000;

export const MAX_PATH_LENGTH = 1024;

// An upgraded source has two directories.
export const MAX_SOURCE_DIRS = 2 * MAX_SOURCES;

export const MAX_PLAN_FILE_BYTES = 8 * MEBIBYTE;
