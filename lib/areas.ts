import type { Area } from "./area";
import { migrationArea } from "./migration/area";
import { routingArea } from "./routing/area";
import { sourcesArea } from "./sources/area";

export const areas: Area[] = [
  // One line for each area.
  migrationArea,
  routingArea,
  sourcesArea,
];
