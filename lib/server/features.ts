import type { Feature, Job } from "@/lib/area";
import { areas } from "@/lib/areas";
import { authFeature } from "@/lib/auth/feature";
import { channelsFeature } from "@/lib/channels/feature";
import { deleteDemo } from "@/lib/demo/api";
import type { Endpoint } from "@/lib/http/endpoint";
import { incidentsFeature } from "@/lib/incidents/feature";
import { ingestFeature } from "@/lib/ingest/api";
import { getMetrics } from "@/lib/metrics/api";
import { getOpenApi } from "@/lib/openapi/api";
import { postLog } from "@/lib/sources/upload";
import { getRunbook } from "@/lib/runbook/api";
import { getStorage } from "@/lib/storage/api";
import { retentionJob } from "@/lib/storage/retention";
import { totalsFeature } from "@/lib/totals/feature";

/** Ingest is last: it lists the clusters, and a removal that was cut short must find them again. */
export const features: Feature[] = [
  ...areas,
  incidentsFeature,
  channelsFeature,
  authFeature,
  totalsFeature,
  ingestFeature,
];

export const endpoints: Endpoint[] = [
  ...features.flatMap(({ endpoints }) => endpoints),
  postLog,
  getStorage,
  getRunbook,
  getMetrics(features),
  getOpenApi(() => endpoints),
  deleteDemo(features),
];

export const jobs: Job[] = [...features.flatMap(({ jobs = [] }) => jobs), retentionJob(features)];
