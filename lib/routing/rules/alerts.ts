import { grouped, plural } from "@/lib/shared/counts";
import { MINUTE_MS } from "@/lib/shared/units";
import { inflationOf, type Problem, type RouteKind } from "./readings";
import type { UnknownReason } from "./route";
import type { Reading } from "./streak";

export const UNKNOWN_REASONS: Record<UnknownReason, { summary: string; advice: string }> = {
  no_snapshot: {
    summary: "there is no snapshot of the table",
    advice: "Run shufflewatch collect pinot against the controller of each cluster that holds the table.",
  },
  stale_snapshot: {
    summary: "its snapshot is over 15 minutes old",
    advice: "Check on the Sources page that the Pinot collector for that cluster is running.",
  },
  unreadable_sql: {
    summary: "their SQL cannot be read",
    advice: "Raise pinot.broker.query.log.length and turn off SQL redaction, so that the log holds whole queries.",
  },
  multi_stage: {
    summary: "they run on the multi-stage engine",
    advice: "Run time-filtered queries on the single-stage engine, or mute this if multi-stage is what you want.",
  },
  route_unstated: {
    summary: "nothing says whether they were federated",
    advice: "Put SET enableMultiClusterRouting=true; in the SQL text, or send multiCluster with each report.",
  },
  pinot_refuses: {
    summary: "Pinot should have refused them",
    advice: "Check that the snapshot's time column and the logical table's definition match the cluster.",
  },
  not_replayable: {
    summary: "their routing cannot be replayed",
    advice: "Open one of the queries to see what hides its filter. Probes still check this broker.",
  },
  no_time_pruner: {
    summary: "the table has no time pruner",
    advice: "Add time to routing.segmentPrunerTypes in the table config.",
  },
};

/** Long enough for a collector's next snapshot to show an upload or a moved time boundary. */
const NEXT_SNAPSHOT_MS = 3 * MINUTE_MS;

export interface Alert {
  title: string;
  advice: string;
  magnitude: number;
  holdMs?: number;
}

export interface AlertSubject {
  table: string;
  broker: string;
  route: RouteKind;
}

function inflationAlert({ table, broker, route }: AlertSubject, reading: Reading): Alert {
  const { observed, expected, isRemote, source } = reading;
  const extra = observed - expected;
  const where = isRemote ? " from the remote cluster" : "";
  const title =
    source === "probe"
      ? `${broker} has ${plural(extra, "segment")} of ${table} stuck${where}`
      : `${broker} has segments of ${table} stuck: ${grouped(observed)} queried, ${grouped(expected)} needed, ${grouped(extra)} extra${where}`;
  const advice =
    route === "federated"
      ? `Restart ${broker}. A routing rebuild does not reach remote clusters.`
      : `Rebuild the table's routing on ${broker}. The table's page has the command.`;
  const mayPass = source === "query" && (inflationOf(observed, expected) < 2 || reading.mayBeChange);
  return { title, advice, magnitude: extra, holdMs: mayPass ? NEXT_SNAPSHOT_MS : undefined };
}

/** One sentence on what is wrong and one on what to do. */
export function alertFor(problem: Problem, subject: AlertSubject, reading: Reading): Alert {
  const { table, broker } = subject;
  const { observed, expected, detail } = reading;
  if (problem === "inflated") return inflationAlert(subject, reading);
  if (problem === "short") {
    return {
      title: `${broker} skips segments of ${table}: ${grouped(observed)} queried, ${grouped(expected)} needed`,
      advice: `Results may lack rows. Check for unavailable segments, then see the table's page for what clears ${broker}.`,
      magnitude: expected - observed,
      holdMs: NEXT_SNAPSHOT_MS,
    };
  }
  if (problem === "rows_missing") {
    const advice = detail ?? "Rewrite the filter as the query's page shows.";
    return {
      title: `Queries on ${table} may miss rows, because Pinot prunes their filter wrongly`,
      advice,
      magnitude: 1,
    };
  }
  const { summary, advice } = UNKNOWN_REASONS[problem];
  return { title: `Queries on ${table} cannot be checked: ${summary}`, advice, magnitude: 1, holdMs: NEXT_SNAPSHOT_MS };
}
