import { grouped, plural } from "@/lib/shared/counts";
import { DAY_MS } from "@/lib/shared/units";
import { commitsPerHour, countDated, endOfNewest, newestCommits, type PlacedSegment } from "./commits";
import { sumOf } from "./expectation";
import { MAX_NAMED_SEGMENTS } from "./findings";
import { type ProbeResult, remoteSide } from "./probe";
import type { RouteKind } from "./readings";
import { CAUSES, rebuildRemedy, type Remedy, restartRemedy } from "./remedy";
import type { Cause, Replay } from "./replay";
import type { RoutedTable } from "./route";
import { wasConsumed } from "./segment";
import type { Reading } from "./streak";
import type { TableVersion } from "./table-version";

/** How far back a replay looks when nothing tells when the broker started. */
const DEFAULT_UPTIME_DAYS = 7;

/** All that is known of one route that reads wrong. */
export interface Symptom {
  broker: string;
  brokerUrl: string | null;
  route: RouteKind;
  startedAt: number | null;
  /** When its excess last fell to zero. */
  restartSeenAt: number | null;
  reading: Reading;
  tables: RoutedTable[];
  /** Its newest probe, if that found stuck segments. */
  probe?: ProbeResult;
}

export interface BrokerStart {
  time: number;
  source: "reported" | "restart_seen" | "estimated" | null;
}

/** Everything but the counts in the headline, and names from a local probe, is inference. */
export interface Diagnosis {
  code: "REMOTE_SEGMENTS_STUCK" | "SEGMENTS_STUCK" | "short";
  headline: string;
  difference: number;
  requestId: string | null;
  remedy: Remedy;
  segments: string[];
  segmentCount: number;
  segmentsInferred: boolean;
  causes: { cause: Cause; count: number; explanation: string }[];
  startedAt: string | null;
  startSource: BrokerStart["source"];
  /** Remote routing only, like the growth and the fix: a local fault is an accident that no replay foresees. */
  predicted: number | null;
  growthPerHour: number | null;
  afterRestart: number;
  withFix: number | null;
}

function isShort({ reading }: Symptom): boolean {
  return reading.observed < reading.expected;
}

function suspectTables(symptom: Symptom): RoutedTable[] {
  if (symptom.route !== "federated") return symptom.tables;
  return isShort(symptom) ? symptom.tables.filter(({ isRemote }) => isRemote) : remoteSide(symptom.tables);
}

function remoteVersions(symptom: Symptom): TableVersion[] {
  return symptom.route === "federated" && !isShort(symptom) ? suspectTables(symptom).map(({ version }) => version) : [];
}

/** A query's excess leaves out the stuck segments that it needed anyway. */
function remoteStuckCount(symptom: Symptom): number {
  const versions = remoteVersions(symptom);
  const count = symptom.probe?.stuckCount ?? symptom.reading.depth - sumOf(versions, ({ timeless }) => timeless.size);
  return Math.max(
    0,
    Math.min(
      count,
      sumOf(versions, (version) => countDated(version, null)),
    ),
  );
}

/** With no report of it, the oldest stuck remote segment tells: it was consuming when the broker started. */
export function startOf(symptom: Symptom): BrokerStart {
  const { startedAt, restartSeenAt, route, reading } = symptom;
  if (startedAt !== null) return { time: startedAt, source: "reported" };
  if (route === "federated" && restartSeenAt !== null) return { time: restartSeenAt, source: "restart_seen" };
  const stuck = remoteStuckCount(symptom);
  if (stuck > 0)
    return { time: Math.min(reading.time, endOfNewest(remoteVersions(symptom), stuck)), source: "estimated" };
  return { time: (Math.floor(symptom.tables[0].time / DAY_MS) - DEFAULT_UPTIME_DAYS) * DAY_MS, source: null };
}

/** Local routing needs a replay only to explain the segments that a probe named. */
export function tablesToReplay(symptom: Symptom): RoutedTable[] {
  return symptom.route === "federated" || symptom.probe || isShort(symptom) ? suspectTables(symptom) : [];
}

function causesOf(symptom: Symptom, stuck: PlacedSegment[], replays: Replay[]): Diagnosis["causes"] {
  const replayed = replays.flatMap(({ stock }) => [...stock.values()]);
  const explainNamed = ({ segment }: PlacedSegment): Cause => {
    const cause = replays.map(({ stock }) => stock.get(segment.name)).find(Boolean);
    if (cause && cause !== "stale_reupload") return cause;
    return wasConsumed(segment) ? "lost_refresh" : "null_record";
  };
  const causes = isShort(symptom)
    ? replayed.filter((cause) => cause === "stale_reupload")
    : symptom.route === "federated"
      ? replayed
      : stuck.map(explainNamed);
  return [...new Set(causes)]
    .map((cause) => ({ cause, count: causes.filter((each) => each === cause).length, explanation: CAUSES[cause] }))
    .sort((left, right) => right.count - left.count);
}

/** A segment with a stale range is wrongly pruned, not stuck, and no probe sees it. */
function countStuck(causes: Map<string, Cause>): number {
  return [...causes.values()].filter((cause) => cause !== "stale_reupload").length;
}

function headlineOf({ reading: { source, observed, expected, isRemote } }: Symptom, remedy: Remedy): string {
  const where = isRemote ? " from the remote cluster" : "";
  const difference =
    observed < expected ? `${grouped(expected - observed)} left out` : `${grouped(observed - expected)} extra`;
  const counts =
    source === "probe"
      ? `A probe found ${plural(observed - expected, "stuck segment")}`
      : `${grouped(observed)} queried, ${grouped(expected)} needed, ${difference}`;
  return `${counts}${where}; ${remedy.summary.toLowerCase()}`;
}

export function diagnose(symptom: Symptom, start: BrokerStart, replays: Replay[]): Diagnosis {
  const { broker, brokerUrl, route, reading, probe } = symptom;
  const isFederated = route === "federated";
  const foresees = isFederated && !isShort(symptom);
  const segmentCount = isFederated ? remoteStuckCount(symptom) : (probe?.stuckCount ?? 0);
  const stuck = isFederated
    ? newestCommits(suspectTables(symptom), Math.min(segmentCount, MAX_NAMED_SEGMENTS))
    : (probe?.stuck() ?? []);
  const tables = [
    ...new Set(
      [...(probe && !isShort(symptom) ? stuck.map(({ table }) => table) : symptom.tables)].map(({ table }) => table),
    ),
  ];
  const isSingle = probe && stuck.length === 1 && reading.observed - reading.expected === 1;
  const target = { broker, brokerUrl, tables, onlySegment: isSingle ? stuck[0].segment.name : undefined };
  const remedy = isFederated ? restartRemedy(target) : rebuildRemedy(target);
  return {
    code: isShort(symptom) ? "short" : reading.isRemote ? "REMOTE_SEGMENTS_STUCK" : "SEGMENTS_STUCK",
    headline: headlineOf(symptom, remedy),
    difference: Math.abs(reading.observed - reading.expected),
    requestId: reading.source === "query" ? reading.id : null,
    remedy,
    segments: stuck.slice(0, MAX_NAMED_SEGMENTS).map(({ segment }) => segment.name),
    segmentCount,
    segmentsInferred: isFederated,
    causes: causesOf(symptom, stuck, replays),
    startedAt: start.source && new Date(start.time).toISOString(),
    startSource: start.source,
    predicted: foresees ? sumOf(replays, ({ stock }) => countStuck(stock)) : null,
    growthPerHour: foresees ? Math.round(10 * sumOf(suspectTables(symptom), commitsPerHour)) / 10 : null,
    afterRestart: reading.expected,
    withFix: foresees ? reading.expected + sumOf(replays, ({ fixed }) => countStuck(fixed)) : null,
  };
}
