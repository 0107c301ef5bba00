import type { Area } from "./area";
import { routingArea } from "./routing/area";

export const areas: Area[] = [
  // One line for each area.
  routingArea,
];
