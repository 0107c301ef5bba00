import type { Drift } from "./drift";
import { codesThatApply, type Facts, factsOf, type Problem, problemsOf } from "./facts";
import { type OffsetFile, soundOffsetFile } from "./log-files";
import type { DatedPlan, Engine } from "./plan";
import { assess, isBlocking, type Readiness } from "./readiness";
import type { Mode } from "./scan";
import type { Track } from "./track";
import { type Carried, type Comparison, compareUpgrade, type Findings } from "./verification";

/** Worst first. */
export const STATUSES = [
  "upgrade_failed",
  "unreadable",
  "v1_blocked",
  "upgrading",
  "unknown",
  "v1_unassessed",
  "v1_ready_after_stop",
  "v1_ready",
  "v2_positional",
  "v2_named",
  "empty",
] as const;

export type Status = (typeof STATUSES)[number];
export type Verification = "verified" | "failed" | "pending" | "unverifiable" | "not_applicable";
export type Warning = "NAMING_FLAG_NOT_RECORDED" | "STATE_AT_RISK";

/** What the evidence leaves open. */
export type Gap =
  "NEVER_SCANNED" | "NEWEST_FILE_UNREAD" | "ENGINE_UNDECLARED" | "NAMES_UNDECLARED" | "SOURCE_LOGS_UNSEEN";

export interface Upgrade {
  batch: number;
  seenAt: number;
  /** A batch after the upgrade has committed, so the query runs on the new log. */
  proven: boolean;
  sources: Carried[];
}

export interface Verdict extends Readiness {
  status: Status;
  running: boolean;
  mode: Mode | null;
  facts: Facts | null;
  problems: Problem[];
  damage: string[];
  warnings: Warning[];
  gaps: Gap[];
  verification: Verification | null;
  findings: Findings;
  upgrade: Upgrade | null;
  drifts: Drift[];
}

/** All that was declared for a checkpoint: its plans, oldest first, and its cluster's engine. */
export interface Declared {
  plans: DatedPlan[];
  clusterEngine: Engine | null;
}

const UNKNOWN: Verdict = {
  status: "unknown",
  running: false,
  mode: null,
  facts: null,
  problems: [],
  damage: [],
  blockers: [],
  warnings: [],
  gaps: ["NEVER_SCANNED"],
  onRestart: null,
  preview: null,
  verification: null,
  findings: {},
  upgrade: null,
  drifts: [],
};

function verificationOf(track: Track, comparison: Comparison | null, isCommitted: boolean): Verification | null {
  if (comparison) {
    if (Object.keys(comparison.findings).length > 0) return "failed";
    if (!isCommitted) return "pending";
    return comparison.areKeysKnown ? "verified" : null;
  }
  if (track.offsetVersions.at(-1) !== 2) return null;
  return track.firstV2Batch === 0 ? "not_applicable" : "unverifiable";
}

function statusOf(track: Track, newest: OffsetFile | null, verdict: Verdict): Status {
  const { problems, verification } = verdict;
  if (track.offsetBatches.length === 0) return "empty";
  if (verdict.damage.length > 0) return "unreadable";
  if (verification === "failed" || problems.includes("VERSION_REGRESSED")) return "upgrade_failed";
  if (!newest) return "unknown";
  if (newest.version === 2) {
    const firstV2 = track.offsetVersions.includes(1) ? (track.firstV2Batch ?? -1) : -1;
    const isOpen = verification === "pending" || firstV2 > (track.commitBatches.at(-1) ?? -1);
    return isOpen ? "upgrading" : `v2_${newest.keying}`;
  }
  if (verdict.blockers.length > 0 || problems.some(isBlocking)) return "v1_blocked";
  if (verdict.onRestart === null) return "v1_unassessed";
  return track.running ? "v1_ready_after_stop" : "v1_ready";
}

export function judge(track: Track | null, { plans, clusterEngine }: Declared): Verdict {
  if (!track) return UNKNOWN;
  const plan = plans.at(-1) ?? null;
  const engine = plan?.engine ?? clusterEngine;
  const newest = soundOffsetFile(track.newestOffset);
  const facts = factsOf(track, newest);
  const { problems, damage } = problemsOf(track);

  const { boundary } = track;
  const batchesSinceUpgrade = boundary ? boundary.committedTo - boundary.firstV2.batch : -1;
  const isCommitted = batchesSinceUpgrade >= 0;
  const comparison = boundary && facts.latestOffsetBatch !== null ? compareUpgrade(boundary, isCommitted, plans) : null;
  const isCandidate = newest?.version === 1 && damage.length === 0 && !problems.includes("VERSION_REGRESSED");

  const verdict: Verdict = {
    ...UNKNOWN,
    ...(isCandidate && assess({ track, newest, facts, problems }, plan, engine)),
    running: track.running,
    mode: track.mode,
    facts,
    problems,
    damage,
    warnings: codesThatApply<Warning>({
      NAMING_FLAG_NOT_RECORDED: newest?.namesUnrecorded,
      STATE_AT_RISK: track.stateful,
    }),
    gaps: codesThatApply<Gap>({
      NEVER_SCANNED: false,
      NEWEST_FILE_UNREAD: facts.latestOffsetBatch !== null && track.newestOffset === null,
      ENGINE_UNDECLARED: isCandidate && plan && !engine,
      NAMES_UNDECLARED: comparison?.areKeysKnown === false,
      SOURCE_LOGS_UNSEEN: comparison?.areLogsUnseen,
    }),
    verification: verificationOf(track, comparison, isCommitted),
    findings: comparison?.findings ?? {},
    upgrade: boundary &&
      comparison && {
        batch: boundary.firstV2.batch,
        seenAt: boundary.seenAt,
        proven: batchesSinceUpgrade > 0,
        sources: comparison.sources,
      },
    drifts: track.drifts,
  };
  return { ...verdict, status: statusOf(track, newest, verdict) };
}
