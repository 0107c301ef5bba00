import {
  isDefaultInterval,
  nameToSql,
  parseQuery,
  planQuery,
  segmentInterval,
  timeLiteral,
} from "@/lib/routing/rules/pruning";
import type { Snapshot } from "./read-table";

/** The year 2100 does not fit seconds in an INT, and a table may really hold times that late. */
const CANDIDATES = [Date.UTC(2100, 0), Date.UTC(2038, 0), Date.UTC(1970, 1)];

/**
 * A filter for a moment that no segment holds, which therefore selects just the segments whose times the broker does
 * not know. Undefined if the table has no such moment.
 */
export function probeFilter({ timeColumn, brokerTimeZone, segments }: Snapshot): string | undefined {
  if (!timeColumn) return undefined;
  const schema = { timeColumn, brokerTimeZone, timePruner: true };
  const known = Array.from(segments.values(), segmentInterval).filter((interval) => !isDefaultInterval(interval));
  return CANDIDATES.map((millis) => `${nameToSql(timeColumn.name)} = ${timeLiteral(schema, BigInt(millis))}`).find(
    (filter) => {
      const query = parseQuery(`SELECT * FROM t WHERE ${filter}`);
      const plan = query.ok ? planQuery(query, schema, { now: 0 }) : query;
      const moment = plan.ok ? plan.windows?.[0]?.min : undefined;
      return moment !== undefined && moment >= 0n && !known.some(({ min, max }) => min <= moment && moment <= max);
    },
  );
}
