import type { Signal } from "@/lib/incidents/signal";
import { tablePath } from "@/lib/shared/paths";
import { alertFor } from "../rules/alerts";
import type { Problem } from "../rules/readings";
import { mostTelling, type Streak, type StreakEvent } from "../rules/streak";
import type { RouteKey } from "./routes";
import type { TableRow } from "./tables";

function hrefOf({ cluster, name }: TableRow): string {
  if (name === "") return `/routing?${new URLSearchParams({ cluster, tab: "queries", verdict: "unknown" })}`;
  return tablePath(cluster, name);
}

export function routeSignal(
  table: TableRow,
  { broker, route }: RouteKey,
  problem: Problem,
  streak: Streak,
  { state, reading }: StreakEvent,
): Signal {
  const subject = { table: table.name || "an unknown table", broker, route };
  return {
    area: "routing",
    cluster: table.cluster,
    key: `${table.id} ${problem}`,
    part: `${broker} (${route})`,
    state,
    severity: "warning",
    href: hrefOf(table),
    subjectId: table.id,
    time: reading.time,
    ...alertFor(problem, subject, mostTelling(streak) ?? streak.recovery?.from ?? reading),
  };
}
