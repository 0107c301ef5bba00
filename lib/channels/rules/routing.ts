import { isWorse, type Severity } from "@/lib/incidents/rules/model";
import type { Routing } from "./model";

/** A cluster that ends in `*` takes every cluster that starts with the rest. */
export function isRouted(routing: Routing, incident: { area: string; cluster: string }, severity: Severity): boolean {
  const takesCluster = (pattern: string): boolean =>
    pattern.endsWith("*") ? incident.cluster.startsWith(pattern.slice(0, -1)) : incident.cluster === pattern;
  return (
    !isWorse(routing.minSeverity, severity) &&
    (routing.areas.length === 0 || routing.areas.includes(incident.area)) &&
    (routing.clusters.length === 0 || routing.clusters.some(takesCluster))
  );
}
