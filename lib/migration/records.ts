import { z } from "zod";
import type { Received } from "@/lib/area";
import { mustBe, recordOf, text } from "@/lib/ingest/fields";
import { MAX_FILE_BYTES, MAX_PATH_LENGTH, MAX_PATHS, MAX_SOURCE_DIRS, MAX_SOURCES } from "./limits";
import { engine, location, planFields } from "./plan-schema";
import { type Files, MODES, relevantPath } from "./rules/scan";

function excess(path: string, content: string | null): string | null {
  if (path.length > MAX_PATH_LENGTH) return `must be a path of at most ${MAX_PATH_LENGTH} characters`;
  if (content === null || path.startsWith("sources/")) return null;
  if (content.length > MAX_FILE_BYTES) return "must be at most 4 MiB; send null for a larger file";
  const hasTooManyLines = content.split(/\r\n?|\n/, MAX_SOURCES + 4).length > MAX_SOURCES + 3;
  return hasTooManyLines ? `must have at most ${MAX_SOURCES} sources` : null;
}

/** Keeps what the rules can use. State files and temporary files change all the time and tell nothing. */
function keepRelevant(listed: Files, context: z.RefinementCtx): Files {
  const kept = new Map<string, string | null>();
  const sourceDirs = new Set<string>();
  for (const [given, content] of Object.entries(listed)) {
    const { path, isRead } = relevantPath(given) ?? {};
    if (path === undefined) continue;
    kept.set(path, isRead ? content : null);
    if (path.startsWith("sources/")) sourceDirs.add(path.split("/")[1]);
    const message =
      excess(path, isRead ? content : null) ??
      (kept.size > MAX_PATHS ? `is past the limit of ${MAX_PATHS} paths` : null) ??
      (sourceDirs.size > MAX_SOURCE_DIRS ? `is past the limit of ${MAX_SOURCE_DIRS} source directories` : null);
    if (message) {
      context.addIssue({ code: "custom", path: [given], message });
      return z.NEVER;
    }
  }
  return Object.fromEntries(kept);
}

const scanRecord = recordOf("migration.checkpoint", {
  location,
  files: z
    .record(
      z.string(),
      z.string(mustBe("the file's text, or null")).nullable(),
      mustBe("an object of paths and their texts"),
    )
    .transform(keepRelevant)
    .describe("Each relative path with its text, or null for a file that was listed and not read"),
  running: z.boolean(mustBe("true or false")).optional(),
  mode: z.enum(MODES, mustBe(`one of ${MODES.join(", ")}`)).optional(),
  queryName: text(512).optional(),
}).describe("One scan of a Spark checkpoint");

const planRecord = recordOf("migration.plan", { location, ...planFields }).describe(
  "The declared next start of a query",
);

const engineRecord = recordOf("migration.engine", { engine }).describe(
  "The engine of every plan in a cluster that names none",
);

export const migrationRecords = [scanRecord, planRecord, engineRecord] as const;

export type ScanRecord = Received<z.infer<typeof scanRecord>>;
export type PlanRecord = Received<z.infer<typeof planRecord>>;
export type EngineRecord = Received<z.infer<typeof engineRecord>>;
export type MigrationRecord = ScanRecord | PlanRecord | EngineRecord;
