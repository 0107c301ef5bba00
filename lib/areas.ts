import type { Area } from "./area";
import { migrationArea } from "./migration/area";
import { routingArea } from "./routing/area";
import { shuffleArea } from "./shuffle/area";
import { sourcesArea } from "./sources/area";

export const areas: Area[] = [shuffleArea, routingArea, migrationArea, sourcesArea];
