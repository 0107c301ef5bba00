import { MEBIBYTE } from "@/lib/shared/units";

export const MAX_SQL_BYTES = MEBIBYTE;

/** Characters in the name of a table or a segment. */
export const MAX_NAME_LENGTH = 512;

/** Characters in one of a segment's ZooKeeper fields. */
export const MAX_FIELD_LENGTH = 64;

/** Physical tables in a logical table. */
export const MAX_MEMBERS = 1000;

/** Remote clusters of a logical table. */
export const MAX_CLUSTERS = 64;

/** Segments in one table or probe. */
export const MAX_SEGMENTS = 1_000_000;
