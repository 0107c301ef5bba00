import { z } from "zod";
import type { Caller } from "@/lib/auth/caller";
import { endpoint } from "@/lib/http/endpoint";
import { clusterQuery, pageQuery } from "@/lib/http/list-query";
import { orNotFound, Problem } from "@/lib/http/problem";
import { anyInstant, text } from "@/lib/ingest/fields";
import { DAY_MS } from "@/lib/shared/units";
import type { Action } from "./rules/actions";
import { AREAS, type Incident, SEVERITIES, STATES } from "./rules/model";
import { act } from "./store/actions";
import { findIncident, listIncidents, listParts, listTimeline } from "./store/reads";
import { type IncidentView, viewOf } from "./view";

const MAX_MUTE_DAYS = 366;
const NO_SUCH_INCIDENT = "There is no such incident.";

const params = z.object({ id: z.guid("is not the id of an incident") });
const words = (max: number): z.ZodType<string> => text(max).trim().min(1, "must not be empty");

const noteBody = z.object({ text: words(10_000) });
const muteBody = z.object({
  reason: words(1000),
  until: anyInstant
    .transform((time) => new Date(time))
    .refine((until) => until.getTime() > Date.now(), "must be in the future")
    .refine((until) => until.getTime() < Date.now() + MAX_MUTE_DAYS * DAY_MS, "must be within a year"),
});

const states = z
  .string()
  .describe("States joined by commas, or `active` for all but resolved")
  .transform((list) => list.replace("active", "open,acknowledged,muted").split(","))
  .pipe(z.array(z.enum(STATES)));

const existing = async (id: string): Promise<Incident> => orNotFound(await findIncident(id), NO_SUCH_INCIDENT);

async function actOnOne(id: string, action: Action, caller: Caller): Promise<IncidentView> {
  const [outcome] = await act([id], action, caller.name);
  const { incident, changed } = orNotFound(outcome, NO_SUCH_INCIDENT);
  if (!changed && incident.state === "resolved" && action.action !== "resolve") {
    throw new Problem(409, "This incident is already resolved. It reopens by itself if new evidence comes.");
  }
  return viewOf(incident);
}

export const getIncidents = endpoint({
  method: "GET",
  path: "/incidents",
  scope: "read",
  summary: "List incidents, resolved ones included",
  query: pageQuery.extend({
    ...clusterQuery.shape,
    area: z.enum(AREAS).optional(),
    severity: z.enum(SEVERITIES).optional(),
    state: states.optional(),
    q: text(512).trim().optional(),
    sort: z.enum(["worst", "newest"]).default("worst"),
  }),
  handle: ({ query }) => listIncidents(query),
});

export const getIncident = endpoint({
  method: "GET",
  path: "/incidents/{id}",
  scope: "read",
  summary: "Read one incident",
  params,
  handle: async ({ params }) => viewOf(await existing(params.id)),
});

export const getIncidentParts = endpoint({
  method: "GET",
  path: "/incidents/{id}/parts",
  scope: "read",
  summary: "List what an incident affects, firing first",
  params,
  query: pageQuery,
  handle: async ({ params, query }) => listParts((await existing(params.id)).id, query),
});

export const getIncidentTimeline = endpoint({
  method: "GET",
  path: "/incidents/{id}/timeline",
  scope: "read",
  summary: "List an incident's evidence, changes, notes and deliveries, newest first",
  params,
  query: pageQuery,
  handle: async ({ params, query }) => listTimeline((await existing(params.id)).id, query),
});

const PLAIN_ACTIONS = [
  ["acknowledge", "Take an incident. More evidence of the same cause leaves it acknowledged"],
  ["resolve", "Resolve an incident. New evidence reopens it as a regression"],
  ["reopen", "Hand back an acknowledged or muted incident"],
] as const;

const plainActions = PLAIN_ACTIONS.map(([action, summary]) =>
  endpoint({
    method: "POST",
    path: `/incidents/{id}/${action}`,
    scope: "respond",
    summary,
    params,
    handle: ({ params, caller }) => actOnOne(params.id, { action }, caller),
  }),
);

const postMute = endpoint({
  method: "POST",
  path: "/incidents/{id}/mute",
  scope: "respond",
  summary: "Mute an incident until a time, or until it gets worse",
  params,
  body: muteBody,
  handle: ({ params, body, caller }) => actOnOne(params.id, { action: "mute", ...body }, caller),
});

const postNote = endpoint({
  method: "POST",
  path: "/incidents/{id}/notes",
  scope: "respond",
  summary: "Add a note to an incident's timeline",
  params,
  body: noteBody,
  handle: ({ params, body, caller }) => actOnOne(params.id, { action: "note", ...body }, caller),
});

const selection = z.object({ ids: z.array(params.shape.id).min(1).max(1000) });

const postBulk = endpoint({
  method: "POST",
  path: "/incidents/bulk",
  scope: "respond",
  summary: "Act on up to 1,000 incidents, skipping those that the action does not change",
  body: z.discriminatedUnion("action", [
    selection.extend({ action: z.enum(PLAIN_ACTIONS.map(([action]) => action)) }),
    selection.extend({ action: z.literal("mute"), ...muteBody.shape }),
    selection.extend({ action: z.literal("note"), ...noteBody.shape }),
  ]),
  async handle({ body, caller }): Promise<{ changed: number; skipped: number }> {
    const changed = (await act(body.ids, body, caller.name)).filter((outcome) => outcome.changed).length;
    return { changed, skipped: new Set(body.ids).size - changed };
  },
});

export const incidentEndpoints = [
  getIncidents,
  getIncident,
  getIncidentParts,
  getIncidentTimeline,
  ...plainActions,
  postMute,
  postNote,
  postBulk,
];
