import { z } from "zod";

export const FORMAT = "shufflewatch-export";

/**
 * An export is gzipped NDJSON: a header, groups of rows, and a trailer. A row is Postgres's own text for it, which is
 * exact for every type. The header's migrations say which columns the rows have.
 */
export const header = z.object({ format: z.literal(FORMAT), migrations: z.array(z.string()) });

export const line = z.union([
  z.object({ table: z.string(), rows: z.array(z.string()) }),
  z.object({ totalRows: z.int() }),
]);
