import { MINUTE_MS } from "@/lib/shared/units";
import { type Application, isFullerId, shufflesFitting } from "./application";
import { isFailure, type ReadFields, type ReadReason } from "./celeborn-facts";

const MAX_TASKS = 100;
const MAX_CLOCK_LEAD_MS = 5 * MINUTE_MS;

/** One mention of a read's outcome, with what the lines around it add. */
export interface Sighting extends ReadFields {
  reason: ReadReason;
  message: string;
  app: Application;
  /** Stands in for the id of an application that no log names. */
  logName: string;
  time?: number;
  appShuffleId?: number;
  tasks: string[];
  host?: string;
  worker?: string;
}

export interface LoggedRead extends ReadFields {
  type: "shuffle.logged";
  cluster: string;
  appId: string;
  shuffleId: number;
  shuffleIdGuessed?: true;
  reason: ReadReason;
  time?: number;
  message?: string;
  tasks?: string[];
  host?: string;
  worker?: string;
  engine: "spark" | "flink";
  appName?: string;
  appShuffleId?: number;
  jobId?: string;
  partitionType: "REDUCE" | "MAP";
  numMappers?: number;
  numPartitions?: number;
}

const FLINK_REASONS = new Set<ReadReason>([
  "map_mismatch",
  "no_shuffle_metadata",
  "no_map_partition_metadata",
  "subpartition_range_invalid",
  "check_skipped",
]);

export function isPlaced(sighting: Sighting): boolean {
  return sighting.shuffleId !== undefined && sighting.app.id !== undefined;
}

/** Whether two sightings of one message can be the same read: nothing that both know differs. */
export function agree(a: Sighting, b: Sighting): boolean {
  const same = (x?: number, y?: number): boolean => x === undefined || y === undefined || x === y;
  const [one, other] = [a.app.id, b.app.id];
  const sameApp = one === undefined || other === undefined || isFullerId(one, other) || isFullerId(other, one);
  return sameApp && same(a.shuffleId, b.shuffleId) && same(a.partitionId, b.partitionId);
}

export function merge(into: Sighting, from: Sighting): void {
  const [main, extra] = (from.app.id?.length ?? 0) > (into.app.id?.length ?? 0) ? [from, into] : [into, from];
  if (main.app !== extra.app) {
    into.app = { id: main.app.id, name: main.app.name ?? extra.app.name, shuffles: main.app.shuffles };
  }
  into.shuffleId ??= from.shuffleId;
  into.partitionId ??= from.partitionId;
  into.appShuffleId ??= from.appShuffleId;
  into.host ??= from.host;
  into.worker ??= from.worker;
  into.time ??= from.time;
  if (into.tasks.length < MAX_TASKS) into.tasks = [...new Set([...into.tasks, ...from.tasks])].slice(0, MAX_TASKS);
}

/**
 * A failure that names no shuffle is still reported, on the newest shuffle that fits and marked as a guess.
 * A match is worth nothing on the wrong shuffle, so it gives null.
 */
export function toRecord(sighting: Sighting, cluster: string, now: number): LoggedRead | null {
  const { app, reason, time } = sighting;
  const fitting = sighting.shuffleId === undefined ? shufflesFitting(app, sighting) : [sighting.shuffleId];
  if (fitting.length !== 1 && !isFailure(reason)) return null;
  const shuffleId = fitting.at(-1) ?? 0;
  const shuffle = app.shuffles[shuffleId] ?? {};
  const flink = FLINK_REASONS.has(reason);
  return {
    type: "shuffle.logged",
    cluster,
    appId: app.id ?? `unknown application (${sighting.logName})`,
    shuffleId,
    shuffleIdGuessed: fitting.length !== 1 || undefined,
    // The server refuses a time ahead of its own, and a wrong zone must not cost the evidence.
    time: time !== undefined && time < now + MAX_CLOCK_LEAD_MS ? time : undefined,
    reason,
    partitionId: sighting.partitionId,
    startMapIndex: sighting.startMapIndex,
    endMapIndex: sighting.endMapIndex,
    written: sighting.written,
    read: sighting.read,
    message: reason.endsWith("_match") ? undefined : sighting.message,
    tasks: sighting.tasks.length > 0 ? sighting.tasks : undefined,
    host: sighting.host,
    worker: sighting.worker,
    engine: flink ? "flink" : "spark",
    appName: app.name?.trim().slice(0, 400) || undefined,
    appShuffleId: sighting.appShuffleId ?? shuffle.appShuffleId,
    jobId: shuffle.jobId,
    partitionType: flink ? "MAP" : "REDUCE",
    numMappers: shuffle.numMappers,
    // Under MAP, Celeborn logs the mapper count a second time in this place.
    numPartitions: flink ? undefined : shuffle.numReducers,
  };
}
