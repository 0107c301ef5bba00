import { z } from "zod";
import { text } from "@/lib/ingest/fields";
import { MAX_SOURCES } from "./limits";

const MAX_LOCATION_LENGTH = 2048;

/** One spelling for each place: Spark writes `file:/a`, and people end a directory with a slash. */
export function normalLocation(location: string): string {
  const uri = location.trim().replace(/^file:\/(?!\/)/, "file:///");
  let end = uri.length;
  while (end > 1 && uri[end - 1] === "/") end--;
  return uri.slice(0, end);
}

/** People write a local folder as a path, and the collector as a URI. Both are one checkpoint. */
export const asUri = (location: string): string => (location.startsWith("/") ? `file://${location}` : location);

export const location = text(MAX_LOCATION_LENGTH)
  .trim()
  .min(1, "must not be empty")
  .overwrite(normalLocation)
  .describe("The checkpoint's URI");

export const engine = z.object(
  {
    canUpgrade: z.boolean("must be true or false").describe("Whether the build carries SPARK-55795. No release does"),
    version: z.union([text(512), z.number().transform(String)], "must be text").nullish(),
  },
  'must be like {"canUpgrade": false}',
);

const perSource = (what: string): z.ZodArray<z.ZodNullable<z.ZodString>> =>
  z
    .array(
      z.string(`must be a ${what} or null`).max(MAX_LOCATION_LENGTH).nullable(),
      `must be a list with a ${what} or null for each source`,
    )
    .max(MAX_SOURCES, `must have at most ${MAX_SOURCES} sources`);

const setting = z.union(
  [z.string(), z.number(), z.bigint(), z.boolean(), z.null()],
  "must be text, a number, true or false",
);

export const planFields = {
  engine: engine.optional().describe("Default: the engine declared for the cluster"),
  sourceNames: perSource("name").describe("In plan order; null for an unnamed source"),
  sourcePaths: perSource("path").optional().describe("The directory that each file source will read"),
  config: z.record(z.string(), setting, "must map Spark settings to their values").default({}),
};
