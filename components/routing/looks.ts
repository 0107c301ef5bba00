import type { Look } from "@/components/ui";
import type { Fault, Finding } from "@/lib/routing/rules/findings";
import type { RouteKind } from "@/lib/routing/rules/readings";
import type { UnknownReason } from "@/lib/routing/rules/route";
import type { Verdict } from "@/lib/routing/rules/verdict";

export const VERDICTS: Record<Verdict, Look> = {
  inflated: { label: "Too many", tone: "warning" },
  short: { label: "Too few", tone: "broken" },
  unknown: { label: "Cannot tell", tone: "unknown" },
  ok: { label: "As expected", tone: "fine" },
};

export const REASONS: Record<UnknownReason, string> = {
  no_snapshot: "No snapshot",
  stale_snapshot: "Snapshot too old",
  unreadable_sql: "SQL unreadable",
  multi_stage: "Multi-stage engine",
  route_unstated: "May be federated",
  pinot_refuses: "Pinot would refuse it",
  not_replayable: "Cannot be replayed",
  no_time_pruner: "No time pruner",
};

export const FINDINGS: Record<Finding["code"], Look> = {
  REMOTE_SEGMENTS_STUCK: { label: "Remote segments stuck", tone: "warning" },
  SEGMENTS_STUCK: { label: "Segments stuck", tone: "warning" },
  TIME_PRUNER_OFF: { label: "Time pruner off", tone: "warning" },
  SEGMENTS_WITHOUT_TIMES: { label: "Segments without times", tone: "warning" },
  SEGMENTS_WITHOUT_UNIT: { label: "Segments without a time unit", tone: "broken" },
  FILTER_NOT_PRUNABLE: { label: "Filter cannot be pruned", tone: "warning" },
  UNIT_MISMATCH: { label: "Wrong time unit", tone: "warning" },
  ROWS_MAY_BE_MISSING: { label: "Rows may be missing", tone: "broken" },
  MULTI_STAGE_UNPRUNED: { label: "Multi-stage pruned nothing", tone: "warning" },
};

/** The findings by which a query's own SQL makes a healthy broker query extra segments. */
export function costlyFilters(codes: Finding["code"][]): Finding["code"][] {
  return codes.filter((code) => ["FILTER_NOT_PRUNABLE", "UNIT_MISMATCH", "MULTI_STAGE_UNPRUNED"].includes(code));
}

export const FAULTS: Record<Fault, string> = {
  broker: "The broker is faulty. For whoever runs it.",
  table: "The table is set up this way. For its owner.",
  query: "The query is written this way. For its author.",
};

export const ROUTES: Record<RouteKind, string> = {
  local: "Local route",
  federated: "Federated route",
  offline: "Offline table",
};
