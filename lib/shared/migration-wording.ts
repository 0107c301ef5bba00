import type { Status, Verification } from "@/lib/migration/rules/judge";
import type { Blocker, Obstacle, OnRestart } from "@/lib/migration/rules/readiness";
import { HOUR_MS } from "./units";

/** Worst first. */
export const STATUS_LABELS: Record<Status, string> = {
  upgrade_failed: "Upgrade failed",
  unreadable: "Unreadable",
  v1_blocked: "V1, blocked",
  upgrading: "Upgrading",
  unknown: "Cannot tell",
  v1_unassessed: "V1, not assessed",
  v1_ready_after_stop: "V1, ready once stopped",
  v1_ready: "V1, ready",
  v2_positional: "V2, by position",
  v2_named: "V2, named",
  empty: "No batches",
};

/** The statuses, grouped for the chart over time. */
export const STAGES = {
  v2: ["v2_named", "v2_positional"],
  ready: ["v1_ready", "v1_ready_after_stop", "upgrading"],
  unassessed: ["v1_unassessed", "unknown", "empty"],
  blocked: ["v1_blocked"],
  broken: ["upgrade_failed", "unreadable"],
} satisfies Record<string, Status[]>;

export const STALE_AFTER_MS = HOUR_MS;

export const ON_RESTART: Record<OnRestart, string> = {
  fails: "The query would fail to start.",
  unknown: "What a restart would do cannot be told yet.",
  continues_v1: "The query would carry on with a V1 log.",
  skips_upgrade: "Spark would rerun the open batch and skip the upgrade.",
  upgrades_named:
    "Spark would upgrade the log to V2, giving each line the name in its position. This cannot be undone.",
  upgrades_positional: "Spark would upgrade the log to V2, keyed by position. This cannot be undone.",
};

export const VERIFICATION: Record<Verification, string> = {
  verified: "Every offset was carried over unchanged.",
  failed: "The upgrade did not keep the query's place.",
  pending: "The upgrade batch is written but not committed.",
  unverifiable: "The last V1 batch and the upgrade batch were not both read before Spark deleted them.",
  not_applicable: "This checkpoint has been V2 from its first batch.",
};

/** What holds when a blocker is absent, in the order in which a person would deal with them. */
export const CHECKS: Record<Blocker, string> = {
  ENGINE_CANNOT_UPGRADE: "The engine carries the automatic upgrade",
  UNSUPPORTED_MODE: "The upgrade covers the query's mode",
  V2_NOT_REQUESTED: "V2 is requested",
  UPGRADE_FLAG_OFF: "The upgrade flag is on",
  NAMING_FLAG_OFF: "The naming flag fits the names",
  UNNAMED_SOURCE: "All sources are named, or none",
  INVALID_NAME: "Names are valid",
  DUPLICATE_NAME: "Names are unique",
  SOURCE_COUNT_MISMATCH: "The plan has one source for each offset line",
  SOURCE_ORDER_CHANGED: "Declared paths fit the order of the lines",
  PREVIOUS_BATCH_MISSING: "The newest two offset files are there",
  UNCOMMITTED_BATCH: "The query stopped on a commit",
};

/** Short enough for a chart's axis. */
export const BLOCKER_LABELS: Record<Obstacle, string> = {
  ENGINE_CANNOT_UPGRADE: "Engine cannot upgrade",
  UNSUPPORTED_MODE: "Unsupported mode",
  V2_NOT_REQUESTED: "V2 not requested",
  UPGRADE_FLAG_OFF: "Upgrade flag off",
  NAMING_FLAG_OFF: "Naming flag off",
  UNNAMED_SOURCE: "Unnamed source",
  INVALID_NAME: "Invalid name",
  DUPLICATE_NAME: "Duplicate name",
  SOURCE_COUNT_MISMATCH: "Source count differs",
  SOURCE_ORDER_CHANGED: "Source order changed",
  PREVIOUS_BATCH_MISSING: "Previous batch missing",
  UNCOMMITTED_BATCH: "Open batch",
  COMMIT_AHEAD: "Commit without offsets",
  LINE_COUNT_CHANGED: "Line count changed",
  QUERY_ID_MISSING: "Query id missing",
};
