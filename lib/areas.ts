import type { Area } from "./area";

export const areas: Area[] = [
  // One line for each area.
];
