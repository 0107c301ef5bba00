import type { Feature, Job } from "@/lib/area";
import { areas } from "@/lib/areas";
import { authFeature } from "@/lib/auth/feature";
import { deleteDemo } from "@/lib/demo/api";
import type { Endpoint } from "@/lib/http/endpoint";
import { ingestFeature } from "@/lib/ingest/api";
import { getStorage } from "@/lib/storage/api";
import { retentionJob } from "@/lib/storage/retention";
import { totalsFeature } from "@/lib/totals/feature";

/** Ingest is last: it lists the clusters, and a removal that was cut short must find them again. */
export const features: Feature[] = [...areas, authFeature, totalsFeature, ingestFeature];

export const endpoints: Endpoint[] = [
  ...features.flatMap(({ endpoints }) => endpoints),
  getStorage,
  deleteDemo(features),
];

export const jobs: Job[] = [...features.flatMap(({ jobs = [] }) => jobs), retentionJob(features)];
