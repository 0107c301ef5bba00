import { isOn, NAMING_FLAG, requestsV2, UPGRADE_FLAG } from "@/lib/shared/spark-settings";

import { codesThatApply, type Facts, type Problem } from "./facts";
import { type OffsetFile, soundOffsetFile } from "./log-files";
import { logOffsetOf } from "./offsets";
import type { Engine, Plan } from "./plan";
import { directoriesOf, isReadFrom } from "./source-logs";
import type { Track } from "./track";

export type Blocker =
  | "DUPLICATE_NAME"
  | "ENGINE_CANNOT_UPGRADE"
  | "INVALID_NAME"
  | "NAMING_FLAG_OFF"
  | "PREVIOUS_BATCH_MISSING"
  | "SOURCE_COUNT_MISMATCH"
  | "SOURCE_ORDER_CHANGED"
  | "UNCOMMITTED_BATCH"
  | "UNNAMED_SOURCE"
  | "UNSUPPORTED_MODE"
  | "UPGRADE_FLAG_OFF"
  | "V2_NOT_REQUESTED";

export type OnRestart =
  "fails" | "unknown" | "continues_v1" | "skips_upgrade" | "upgrades_named" | "upgrades_positional";

export interface Preview {
  upgradeBatch: number;
  offsets: Record<string, string | null>;
  sourceDirCopies: Record<string, string>;
}

export interface Readiness {
  blockers: Blocker[];
  onRestart: OnRestart | null;
  preview: Preview | null;
}

/** A sound V1 checkpoint. */
export interface Candidate {
  track: Track;
  newest: OffsetFile;
  facts: Facts;
  problems: Problem[];
}

const BLOCKING_PROBLEMS = ["COMMIT_AHEAD", "LINE_COUNT_CHANGED", "QUERY_ID_MISSING"] as const;
type BlockingProblem = (typeof BLOCKING_PROBLEMS)[number];

/** Whatever makes a V1 checkpoint blocked. */
export type Obstacle = Blocker | BlockingProblem;

export const isBlocking = (code: Problem): code is BlockingProblem => BLOCKING_PROBLEMS.some((other) => other === code);

const FAILS_THE_START: (Blocker | Problem)[] = [
  "DUPLICATE_NAME",
  "INVALID_NAME",
  "NAMING_FLAG_OFF",
  "SOURCE_COUNT_MISMATCH",
  "UNNAMED_SOURCE",
  "COMMIT_AHEAD",
  "LINE_COUNT_CHANGED",
];
const UNTRIED: (Blocker | Problem)[] = [
  "SOURCE_ORDER_CHANGED",
  "UNSUPPORTED_MODE",
  "PREVIOUS_BATCH_MISSING",
  "QUERY_ID_MISSING",
];

function hasOrderChanged({ track, newest }: Candidate, { sourcePaths = [] }: Plan): boolean {
  const inputRoots = new Map(track.sourceLogs.map(({ dir, inputRoot }) => [dir, inputRoot]));
  return directoriesOf([...newest.offsets.values()], track.sourceDirs).some((dir, line) => {
    const inputRoot = inputRoots.get(dir);
    const declared = sourcePaths[line];
    return typeof inputRoot === "string" && declared && !isReadFrom(inputRoot, declared);
  });
}

function blockersOf(candidate: Candidate, plan: Plan, engine: Engine | null): Blocker[] {
  const { track, newest, facts, problems } = candidate;
  const names = plan.sourceNames.filter((name) => name !== null);
  const isNamingOn = isOn(plan.config[NAMING_FLAG]);
  const isPreviousDamaged = track.previousOffset !== null && !soundOffsetFile(track.previousOffset);
  return codesThatApply<Blocker>({
    DUPLICATE_NAME: new Set(names).size < names.length,
    ENGINE_CANNOT_UPGRADE: engine?.canUpgrade === false,
    INVALID_NAME: names.some((name) => !/^\w+$/.test(name)),
    NAMING_FLAG_OFF: names.length > 0 && !isNamingOn,
    PREVIOUS_BATCH_MISSING: problems.includes("PREVIOUS_BATCH_MISSING") || isPreviousDamaged,
    SOURCE_COUNT_MISMATCH: plan.sourceNames.length !== newest.offsets.size,
    SOURCE_ORDER_CHANGED: hasOrderChanged(candidate, plan),
    UNCOMMITTED_BATCH: facts.pendingBatch && !track.running,
    UNNAMED_SOURCE: names.length < plan.sourceNames.length && (isNamingOn || names.length > 0),
    UNSUPPORTED_MODE: track.mode !== null && track.mode !== "micro-batch",
    UPGRADE_FLAG_OFF: !isOn(plan.config[UPGRADE_FLAG]),
    V2_NOT_REQUESTED: !requestsV2(plan.config),
  });
}

function restartOutcome(
  { track, facts, problems }: Candidate,
  plan: Plan,
  engine: Engine,
  blockers: Blocker[],
): OnRestart {
  const obstacles = [...blockers, ...problems];
  const isNamed = plan.sourceNames.some((name) => name !== null);
  const isRefused = engine.canUpgrade ? requestsV2(plan.config) && blockers.includes("UPGRADE_FLAG_OFF") : isNamed;
  if (isRefused || obstacles.some((code) => FAILS_THE_START.includes(code))) return "fails";
  if (obstacles.some((code) => UNTRIED.includes(code))) return "unknown";
  if (!engine.canUpgrade || !requestsV2(plan.config)) return "continues_v1";
  if (facts.pendingBatch) return track.running ? "unknown" : "skips_upgrade";
  return isNamed ? "upgrades_named" : "upgrades_positional";
}

function previewOf({ newest, facts }: Candidate, { sourceNames }: Plan): Preview {
  const lines = [...newest.offsets].map(([line, offset], index) => ({ line, offset, name: sourceNames[index] }));
  return {
    upgradeBatch: (facts.latestOffsetBatch ?? 0) + 1,
    offsets: Object.fromEntries(lines.map(({ line, name, offset }) => [name ?? line, offset])),
    sourceDirCopies: Object.fromEntries(
      lines.flatMap(({ line, name, offset }) => (name && logOffsetOf(offset) !== null ? [[line, name]] : [])),
    ),
  };
}

export function assess(candidate: Candidate, plan: Plan | null, engine: Engine | null): Readiness {
  // No plan can get a stock engine to upgrade, so that much is known without one.
  if (!plan)
    return { blockers: engine?.canUpgrade === false ? ["ENGINE_CANNOT_UPGRADE"] : [], onRestart: null, preview: null };
  const blockers = blockersOf(candidate, plan, engine);
  const isClear = blockers.length === 0 && !candidate.problems.some(isBlocking);
  return {
    blockers,
    onRestart: engine && restartOutcome(candidate, plan, engine, blockers),
    preview: engine && isClear ? previewOf(candidate, plan) : null,
  };
}
