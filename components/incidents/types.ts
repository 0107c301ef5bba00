import type { ReplyOf } from "@/lib/http/endpoint";
import type { getIncident, getIncidentParts, getIncidents, getIncidentTimeline } from "@/lib/incidents/api";

export type Incident = ReplyOf<typeof getIncident>;
export type IncidentPage = ReplyOf<typeof getIncidents>;
export type PartPage = ReplyOf<typeof getIncidentParts>;
export type TimelinePage = ReplyOf<typeof getIncidentTimeline>;
