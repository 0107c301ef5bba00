import { since } from "./commits";
import { type Share, expectedOf, prunableOf, sumOf } from "./expectation";
import type { ProbeResult } from "./probe";
import type { UnknownReason } from "./route";
import type { Reading, StreakLengths } from "./streak";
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

export interface Evidence {
  /** What the evidence shows, or would have shown, of each problem. */
  problems: Problem[];
  isPrunerOff: boolean;
  readingFor(problem: Problem, thresholds: Thresholds): Reading;
}

export function inflationOf(observed: number, expected: number): number {
  return observed / (expected || 1);
}

function isWorthAnIncident({ observed, expected }: Reading, { minDifference, minInflation }: Thresholds): boolean {
  return (
    Math.abs(observed - expected) >= minDifference &&
    (observed < expected || inflationOf(observed, expected) >= minInflation)
  );
}

const RECENT_MS = 3_600_000;

function reachesNewest({ plan, table }: Share): boolean {
  return plan.windows === null || plan.windows.some(({ max }) => max >= table.time - RECENT_MS);
}

function inflationReading(base: Reading, comparison: Comparison, thresholds: Thresholds): Reading {
  const { verdict, shares, federated, excess, slack, isClose, isSettled, findings } = comparison;
  const watched = shares.filter(({ table }) => table.isRemote === federated);
  const needed = expectedOf(watched.filter(reachesNewest));
  if (verdict === "inflated" && isWorthAnIncident(base, thresholds)) {
    const isRemote = findings.some(({ code }) => code === "REMOTE_SEGMENTS_STUCK");
    return { ...base, isBad: true, depth: needed + excess, isRemote };
  }
  const asksForNothing = shares.every(({ plan }) => plan.windows?.length === 0);
  const awaitsSnapshot = isClose && excess > 0 && !isSettled;
  const isBlind = asksForNothing || awaitsSnapshot || prunableOf(watched) === 0 || prunableOf(shares) <= slack;
  return { ...base, isBad: isBlind ? null : false, depth: needed };
}

function problemsOf(judgement: Judgement): Problem[] {
  if (judgement.verdict === "unknown") return [judgement.reason];
  const problems: Problem[] = ["inflated"];
  if (judgement.verdict === "short") problems.push("short");
  if (judgement.findings.some(({ code }) => code === "ROWS_MAY_BE_MISSING")) problems.push("rows_missing");
  return problems;
}

export function queryEvidence(requestId: string, time: number, observed: number, judgement: Judgement): Evidence {
  const blank: Reading = {
    id: requestId,
    time,
    isBad: null,
    source: "query",
    observed,
    expected: 0,
    depth: 0,
    isExact: true,
    isRemote: false,
  };
  const problems = problemsOf(judgement);
  function readingFor(problem: Problem, thresholds: Thresholds): Reading {
    const bad = { ...blank, isBad: true, depth: 1 };
    if (judgement.verdict === "unknown")
      return problem === judgement.reason ? { ...bad, detail: judgement.detail } : blank;
    const base = { ...blank, expected: judgement.expected };
    if (problem === "inflated") return inflationReading({ ...base, isExact: judgement.isExact }, judgement, thresholds);
    if (problems.includes(problem) && (problem !== "short" || isWorthAnIncident(base, thresholds))) {
      const detail = judgement.findings.find(({ code }) => code === "ROWS_MAY_BE_MISSING")?.advice;
      return { ...bad, expected: judgement.expected, detail };
    }
    const isFiltered = judgement.shares.some(({ plan }) => plan.windows !== null);
    const canShow = problem === "short" ? isFiltered && judgement.isExact : problem !== "rows_missing" || isFiltered;
    return { ...base, isBad: canShow ? false : null };
  }
  const isPrunerOff = judgement.findings.some(({ code }) => code === "TIME_PRUNER_OFF");
  return { problems, isPrunerOff, readingFor };
}

/** How many of the newest segments a query must leave out to show the oldest stuck one. */
function depthOf(result: ProbeResult, isRemote: boolean): number {
  if (isRemote) return result.observed;
  const oldest = result.stuck().reduce((time, { segment }) => Math.min(time, Number(segment.interval.max)), 2 ** 48);
  return sumOf(result.tables, ({ version }) => version.all.count([since(oldest)]));
}

export function probeEvidence(time: number, result: ProbeResult, isRemote: boolean): Evidence {
  const { observed, expected, stuckCount } = result;
  const id = `probe ${time}`;
  const blank: Reading = {
    id,
    time,
    isBad: null,
    source: "probe",
    observed,
    expected,
    depth: 0,
    isExact: true,
    isRemote,
  };
  function readingFor(problem: Problem, { minDifference }: Thresholds): Reading {
    if (problem !== "inflated") return blank;
    return stuckCount >= minDifference
      ? { ...blank, isBad: true, depth: depthOf(result, isRemote) }
      : { ...blank, isBad: false };
  }
  return { problems: ["inflated"], isPrunerOff: false, readingFor };
}
