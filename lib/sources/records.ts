import { z } from "zod";
import { name, recordOf, text } from "@/lib/ingest/fields";
import { MAX_INTERVAL_SECONDS, MAX_PROBLEMS, MAX_TEXT_LENGTH } from "./limits";

export function storable(value: string): string {
  return value.slice(0, MAX_TEXT_LENGTH).toWellFormed().replaceAll("\0", "");
}

/** Cut rather than refused: a collector must not look silent because it had too much to say. */
const remark = z.string().transform(storable);

export const sourceKind = z.enum(["jvm", "logs", "pinot", "checkpoints"]);

const heartbeatRecord = recordOf("agent.heartbeat", {
  name,
  kind: sourceKind,
  intervalSeconds: z.number().positive().max(MAX_INTERVAL_SECONDS),
  version: text(100).optional(),
  detail: remark.optional(),
  problems: z
    .array(remark)
    .transform((problems) => problems.slice(0, MAX_PROBLEMS))
    .optional(),
  dropped: z.int().min(0).optional(),
  signOff: z.boolean().optional(),
});

export const sourceRecords = [heartbeatRecord] as const;

export type SourceKind = z.infer<typeof sourceKind>;
export type HeartbeatRecord = z.infer<typeof heartbeatRecord>;
