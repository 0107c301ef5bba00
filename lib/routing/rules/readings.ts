import { HOUR_MS } from "@/lib/shared/units";
import { expectedOf, prunableOf, type Share } from "./expectation";
import type { ProbeResult } from "./probe";
import { DEFAULT_INTERVAL } from "./pruning";
import type { UnknownReason } from "./route";
import type { CouldShow, Reading, StreakLengths } from "./streak";
import type { Comparison, Judgement } from "./verdict";

/** Each is one incident for a table. */
export type Problem = "inflated" | "short" | "rows_missing" | UnknownReason;

/** A broker's routes recover apart. Probes of an offline half have their own, since they cannot see the realtime one. */
export type RouteKind = "local" | "federated" | "offline";

export interface Thresholds extends StreakLengths {
  /** Smaller differences keep their verdict but open no incident. */
  minDifference: number;
  minInflation: number;
}

export const DEFAULT_THRESHOLDS: Thresholds = { openAfter: 3, resolveAfter: 3, minDifference: 1, minInflation: 1 };

/** What a query or a probe shows. It holds no table, so that a batch over many large ones need not hold them all. */
export interface Evidence {
  /** As it bears on stuck segments, before thresholds. */
  reading: Reading;
  /** The other problems that it shows. */
  problems: Problem[];
  /** Missing when it could not be judged. */
  checked?: { isFiltered: boolean; isPrunerOff: boolean };
}

export function inflationOf(observed: number, expected: number): number {
  return observed / (expected || 1);
}

function isWorthAnIncident(reading: Reading, { minDifference, minInflation }: Thresholds): boolean {
  const { source, observed, expected } = reading;
  return (
    Math.abs(observed - expected) >= minDifference &&
    (source === "probe" || observed < expected || inflationOf(observed, expected) >= minInflation)
  );
}

/** What the evidence says of one problem. */
export function readingOf({ reading, problems, checked }: Evidence, problem: Problem, thresholds: Thresholds): Reading {
  const as = (isBad: boolean | null): Reading => (isBad === reading.isBad ? reading : { ...reading, isBad });
  if (problem === "inflated") return as(reading.isBad && isWorthAnIncident(reading, thresholds));
  if (problems.includes(problem)) return as(problem !== "short" || isWorthAnIncident(reading, thresholds));
  if (!checked) return as(null);
  if (problem === "short") return as(checked.isFiltered && reading.isExact ? false : null);
  return as(problem !== "rows_missing" || checked.isFiltered ? false : null);
}

const ENDLESS = Number.MAX_SAFE_INTEGER;

function overlaps({ span: left }: Reading, { span: right }: Reading): boolean {
  return !left || !right || (left.from <= right.to && right.from <= left.to);
}

function isWithin({ span: inner }: Reading, { span: outer }: Reading): boolean {
  return !!inner && !!outer && inner.from >= outer.from && inner.to <= outer.to;
}

function couldShowStuck(good: Reading, bad: Reading): boolean {
  if (good.source === "probe") return true;
  if (bad.isExact && !good.isExact) return false;
  if (bad.source === "probe" && bad.span) return !overlaps(good, bad);
  return good.depth < bad.depth || isWithin(good, bad);
}

/** Other people's sound queries say nothing of one that loses rows, until it has stayed away for an hour. */
export function couldShow(problem: Problem): CouldShow {
  const isLongAfter: CouldShow = (good, bad) => good.time - bad.time >= HOUR_MS;
  if (problem === "inflated") return couldShowStuck;
  if (problem === "short") return (good, bad) => overlaps(good, bad) || isLongAfter(good, bad);
  return problem === "rows_missing" ? isLongAfter : () => true;
}

/** A window that reaches the newest segments is taken to have no end, so that one which slides stays within itself. */
function spanOf(shares: Share[]): Required<Reading>["span"] {
  const span = { from: ENDLESS, to: 0 };
  for (const { plan, table } of shares) {
    for (const { min, max } of plan.windows ?? [DEFAULT_INTERVAL]) {
      span.from = Math.min(span.from, Number(min));
      span.to = max >= table.time - HOUR_MS ? ENDLESS : Math.max(span.to, Number(max));
    }
  }
  return span;
}

function reachesNewest({ plan, table }: Share): boolean {
  return plan.windows === null || plan.windows.some(({ max }) => max >= table.time - HOUR_MS);
}

/** Null for a query that could not show stuck segments, or not yet. */
function showsStuck(comparison: Comparison, watched: Share[]): boolean | null {
  const { verdict, shares, excess, slack, isClose, isSettled, nextSnapshot } = comparison;
  if (nextSnapshot === "spans") return null;
  if (verdict === "inflated") return nextSnapshot !== "fits";
  const asksForNothing = shares.every(({ plan }) => plan.windows?.length === 0);
  const awaitsSnapshot = isClose && excess > 0 && !isSettled;
  return asksForNothing || awaitsSnapshot || prunableOf(watched) === 0 || prunableOf(shares) <= slack ? null : false;
}

export function queryEvidence(id: string, time: number, observed: number, judgement: Judgement): Evidence {
  const reading: Reading = {
    id,
    time,
    isBad: null,
    source: "query",
    observed,
    expected: 0,
    depth: 0,
    isExact: true,
    isRemote: false,
  };
  if (judgement.verdict === "unknown") return { reading, problems: [judgement.reason] };

  const { verdict, shares, federated, excess, findings } = judgement;
  const watched = shares.filter(({ table }) => table.isRemote === federated);
  const lostRows = findings.find(({ code }) => code === "ROWS_MAY_BE_MISSING");
  reading.isBad = showsStuck(judgement, watched);
  reading.expected = judgement.expected;
  reading.depth = expectedOf(watched.filter(reachesNewest)) + (reading.isBad ? excess : 0);
  reading.isExact = judgement.isExact;
  reading.isRemote = findings.some(({ code }) => code === "REMOTE_SEGMENTS_STUCK");
  reading.span = spanOf(shares);
  if (judgement.mayBeChange) reading.mayBeChange = true;
  if (lostRows) reading.detail = lostRows.advice;

  const problems: Problem[] = [];
  if (verdict === "short" && !judgement.nextSnapshot) problems.push("short");
  if (lostRows) problems.push("rows_missing");
  const isFiltered = shares.some(({ plan }) => plan.windows !== null);
  const isPrunerOff = findings.some(({ code }) => code === "TIME_PRUNER_OFF");
  return { reading, problems, checked: { isFiltered, isPrunerOff } };
}

/** Only a local probe knows where its stuck segments lie. */
function oldestStuck(result: ProbeResult): Reading["span"] {
  const intervals = result.stuck().map(({ segment }) => segment.interval);
  const { min, max } = intervals.reduce((oldest, each) => (each.max < oldest.max ? each : oldest));
  return { from: Number(min), to: Number(max) };
}

export function probeEvidence(time: number, result: ProbeResult, isRemote: boolean): Evidence {
  const { observed, expected, stuckCount } = result;
  const isBad = stuckCount > 0;
  const reading: Reading = {
    id: `probe ${time}`,
    time,
    isBad,
    source: "probe",
    observed,
    expected,
    depth: isBad ? observed : 0,
    span: isBad && !isRemote ? oldestStuck(result) : undefined,
    isExact: true,
    isRemote,
  };
  return { reading, problems: [] };
}
