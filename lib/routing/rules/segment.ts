import { type Interval, type Segment, isDefaultInterval, segmentInterval } from "./pruning";

export const MAX_SEGMENTS = 1_000_000;

/** The ZooKeeper fields that routing depends on; the others are not kept. They are stored in this order, so add at the end. */
export const KEPT_FIELDS = [
  "segment.start.time",
  "segment.end.time",
  "segment.time.unit",
  "segment.realtime.status",
  "segment.total.docs",
] as const;

/** A segment's ZooKeeper record, or null when it has none. */
export type SegmentRecord = Partial<Record<(typeof KEPT_FIELDS)[number], string>> | null;

export interface TableSegment extends Segment {
  record: SegmentRecord;
}

export function toSegment(name: string, record: SegmentRecord): TableSegment {
  return { name, record, interval: segmentInterval(record) };
}

export function isSameRecord(left: SegmentRecord, right: SegmentRecord): boolean {
  if (left === null || right === null) return left === right;
  return KEPT_FIELDS.every((field) => left[field] === right[field]);
}

export function isSameInterval(left: Interval, right: Interval): boolean {
  return left.min === right.min && left.max === right.max;
}

export function statusOf(record: SegmentRecord): string | undefined {
  return record?.["segment.realtime.status"];
}

export function isConsuming({ record }: Pick<TableSegment, "record">): boolean {
  const status = statusOf(record);
  return status === "IN_PROGRESS" || status === "COMMITTING";
}

export function isEmpty({ record }: TableSegment): boolean {
  return record?.["segment.total.docs"] === "0";
}

/** Rightly held at the default interval, so that every time-filtered query is routed to it. */
export function isTimeless(segment: TableSegment): boolean {
  return isDefaultInterval(segment.interval);
}

/** Only a segment that was once consuming can stick on a remote broker. An uploaded one has its times from the start. */
export function wasConsumed(segment: TableSegment): boolean {
  return statusOf(segment.record) === "DONE" && !isTimeless(segment);
}

const YEAR_10000 = 253_402_300_800_000n;

/** Pinot reads times with no valid unit as days, which puts anything finer far in the future. */
export function lacksUnit({ interval }: TableSegment): boolean {
  return interval.min >= YEAR_10000;
}
