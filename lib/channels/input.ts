import { z } from "zod";
import { AREAS, SEVERITIES } from "@/lib/incidents/rules/model";
import { name, text } from "@/lib/ingest/fields";
import { PAGERDUTY_URL } from "./formats/pagerduty";
import { urlProblem } from "./rules/address";

const url = text(2048)
  .trim()
  .superRefine((value, context) => {
    const problem = urlProblem(value);
    if (problem) context.addIssue(problem);
  });
const routingKey = z
  .string()
  .trim()
  .regex(/^\w{32}$/, "must be the 32 characters of an Events API v2 integration key");
const areas = z.array(z.enum(AREAS)).max(AREAS.length).describe("Empty for all");
const clusters = z.array(name).max(1000).describe("Empty for all. A name may end in *");
const minSeverity = z.enum(SEVERITIES);

export const NO_WATCHDOG = "only a webhook or Alertmanager channel can carry the watchdog";

const common = z.object({
  name,
  url,
  areas: areas.default([]),
  clusters: clusters.default([]),
  minSeverity: minSeverity.default("warning"),
  watchdog: z.literal(false, NO_WATCHDOG).default(false),
});

export const newChannel = z.discriminatedUnion("kind", [
  common.extend({ kind: z.enum(["webhook", "alertmanager"]), watchdog: z.boolean().default(false) }),
  common.extend({ kind: z.literal("slack") }),
  common.extend({ kind: z.literal("pagerduty"), routingKey, url: url.default(PAGERDUTY_URL) }),
]);

export const channelEdit = z
  .object({ name, url, routingKey, areas, clusters, minSeverity, watchdog: z.boolean(), enabled: z.boolean() })
  .partial();

export type NewChannel = z.output<typeof newChannel>;
export type ChannelEdit = z.output<typeof channelEdit>;
