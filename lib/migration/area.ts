import type { Area } from "@/lib/area";
import { migrationEndpoints } from "./api";
import { type MigrationRecord, migrationRecords } from "./records";
import { gauges } from "./store/gauges";
import { rejudge } from "./store/rejudge";
import { prune, removeCluster } from "./store/retention";
import { store } from "./store/store";

export const migrationArea: Area<MigrationRecord> = {
  name: "migration",
  records: migrationRecords,
  store,
  endpoints: migrationEndpoints,
  gauges,
  prune,
  rejudge,
  removeCluster,
};
