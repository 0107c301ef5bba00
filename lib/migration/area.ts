import type { Area } from "@/lib/area";
import { migrationEndpoints } from "./api";
import { type MigrationRecord, migrationRecords } from "./records";
import { gauges } from "./store/fleet";
import { prune, rejudge, removeCluster } from "./store/upkeep";
import { storeRecords } from "./store/write";

export const migrationArea: Area<MigrationRecord> = {
  name: "migration",
  records: migrationRecords,
  store: storeRecords,
  endpoints: migrationEndpoints,
  gauges,
  prune,
  rejudge,
  removeCluster,
};
