import { db } from "@/lib/db/client";
import { diagnose, type Diagnosis, startOf, type Symptom, tablesToReplay } from "../../rules/diagnosis";
import type { ProbeResult } from "../../rules/probe";
import type { RouteKind } from "../../rules/readings";
import { type RouteState, routeState } from "../../rules/remedy";
import { findTables } from "../../rules/route";
import { isRetired } from "../../rules/status";
import { mostTelling, NO_STREAK } from "../../rules/streak";
import { loadCatalog } from "../catalogs";
import { NEWEST } from "../history";
import { newestProbes } from "../probes";
import { readRoutes, type RouteRow } from "../routes";
import { findTable, type TableRow } from "../tables";
import { replayTable } from "./replays";

export interface RouteReport {
  broker: string;
  route: RouteKind;
  state: RouteState;
  /** When it became stuck, or was cleared. */
  since: string | null;
  newest: { time: string; source: "query" | "probe"; observed: number; expected: number } | null;
  goodReadings: number;
  goodReadingsNeeded: number;
  recovery: { at: string; excess: number } | null;
  diagnosis: Diagnosis | null;
}

async function diagnoseRoute(
  table: TableRow,
  row: RouteRow,
  probe: ProbeResult | undefined,
): Promise<Diagnosis | null> {
  const {
    broker,
    route,
    brokerUrl,
    startedAt,
    streaks: { inflated, short },
  } = row;
  const streak = inflated?.recent.at(-1)?.isBad ? inflated : short?.isFiring ? short : null;
  const reading = streak && mostTelling(streak);
  if (!reading) return null;
  const request = { cluster: table.cluster, table: route === "offline" ? `${table.name}_OFFLINE` : table.name };
  const catalog = await loadCatalog(db(), { ...request, time: streak.suspect?.time ?? reading.time });
  const tables = findTables(catalog, { ...request, federated: route === "federated" });
  if ("reason" in tables) return null;

  const restartSeenAt = inflated?.recovery?.at ?? null;
  const symptom: Symptom = { broker, route, brokerUrl, startedAt, restartSeenAt, reading, tables, probe };
  const start = startOf(symptom);
  const replays = [];
  for (const suspect of tablesToReplay(symptom)) replays.push(await replayTable(suspect, start.time));
  return diagnose(symptom, start, replays);
}

/** Each broker's routes to a table, with why the stuck ones are stuck and what clears them. Worst first. */
export async function listRoutes(cluster: string, name: string): Promise<RouteReport[]> {
  const table = await findTable(db(), cluster, name);
  const probes = await newestProbes(db(), table.id, NEWEST);
  const reports: RouteReport[] = [];
  for (const row of await readRoutes(db(), [table.id])) {
    const { broker, route, startedAt, lastReportAt } = row;
    const state = routeState(row.streaks, startedAt, Date.now());
    const { recent, recovery, changedAt } = row.streaks[state === "short" ? "short" : "inflated"] ?? NO_STREAK;
    const newest = recent.at(-1);
    const probe = probes.find((each) => each.broker === broker && each.route === route)?.result;
    const stuckProbe = probe && "stuckCount" in probe && probe.stuckCount > 0 ? probe : undefined;
    reports.push({
      broker,
      route,
      state,
      since: changedAt ? new Date(changedAt).toISOString() : null,
      newest: newest
        ? {
            time: new Date(newest.time).toISOString(),
            source: newest.source,
            observed: newest.observed,
            expected: newest.expected,
          }
        : null,
      goodReadings: recent.length - 1 - recent.findLastIndex(({ isBad }) => isBad),
      goodReadingsNeeded: table.thresholds.resolveAfter,
      recovery: recovery && {
        at: new Date(recovery.at).toISOString(),
        excess: recovery.from.observed - recovery.from.expected,
      },
      diagnosis: isRetired(lastReportAt, table.lastReportMs) ? null : await diagnoseRoute(table, row, stuckProbe),
    });
  }
  return reports.sort((left, right) => (right.diagnosis?.difference ?? 0) - (left.diagnosis?.difference ?? 0));
}
