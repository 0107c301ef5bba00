import { parseQuery, planQuery, SegmentIndex, segmentInterval } from "@/lib/routing/rules/pruning";

export const NOW = Date.UTC(2025, 2, 10, 12);
export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export const schemaOf = (format = "1:MILLISECONDS:EPOCH", dataType = "LONG", more = {}) => ({
  timeColumn: { name: "ts", dataType, format },
  columns: { city: "STRING", riderId: "LONG" },
  timePruner: true,
  ...more,
});

export function planSql(sql, schema = schemaOf(), context = {}) {
  const query = parseQuery(sql);
  return query.ok ? planQuery(query, schema, { now: NOW, ...context }) : query;
}

export const planWhere = (filter, schema, context) => planSql(`SELECT * FROM trips WHERE ${filter}`, schema, context);

export const indexOfRecords = (records) =>
  SegmentIndex.of(Object.entries(records).map(([name, fields]) => ({ name, interval: segmentInterval(fields) })));

export const namesOf = (segments) => segments.map(({ name }) => name).sort();
