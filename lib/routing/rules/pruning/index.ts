// Pinot's broker-side time pruning, replayed: parseQuery → planQuery → SegmentIndex, and findingsOf for what is amiss.
export type { MissingRowsCause, PruningFinding } from "./findings/finding";
export { findingsOf } from "./findings/findings-of";
export {
  DEFAULT_INTERVAL,
  type Interval,
  isDefaultInterval,
  MAX_TIME,
  segmentInterval,
  type Windows,
} from "./interval";
export { type Boundary, type Plan, planQuery } from "./plan";
export type { Refusal } from "./refusal";
export { schemaProblem, type TableSchema, timeLiteral, timeMillis } from "./schema";
export { SegmentIndex } from "./segment-index";
export type { Segment } from "./sorted-segments";
export { nameToSql } from "./sql/expression";
export { type ParsedQuery, parseQuery } from "./sql/parse-query";
