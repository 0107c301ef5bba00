import { type Interval, isDefaultInterval, type Segment, segmentInterval } from "./pruning";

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

const PLAIN_INTEGER = /^[1-9]\d*$/;

/** Large tables are most of the server's memory, so the usual record is not kept but written again from the interval. */
export class TableSegment implements Segment {
  readonly interval: Interval;
  readonly status: string | undefined;
  readonly docs: string | undefined;
  private readonly unusual: SegmentRecord | undefined;

  constructor(
    readonly name: string,
    record: SegmentRecord,
  ) {
    this.interval = segmentInterval(record);
    this.status = statusOf(record);
    this.docs = record?.["segment.total.docs"];
    const isUsual =
      record?.["segment.time.unit"] === "MILLISECONDS" &&
      !isDefaultInterval(this.interval) &&
      PLAIN_INTEGER.test(record["segment.start.time"]!) &&
      PLAIN_INTEGER.test(record["segment.end.time"]!);
    this.unusual = isUsual ? undefined : record;
  }

  get record(): SegmentRecord {
    if (this.unusual !== undefined) return this.unusual;
    return {
      "segment.start.time": String(this.interval.min),
      "segment.end.time": String(this.interval.max),
      "segment.time.unit": "MILLISECONDS",
      "segment.realtime.status": this.status,
      "segment.total.docs": this.docs,
    };
  }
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

export function isConsuming({ status }: Pick<TableSegment, "status">): boolean {
  return status === "IN_PROGRESS" || status === "COMMITTING";
}

export function isEmpty({ docs }: TableSegment): boolean {
  return docs === "0";
}

/** Rightly held at the default interval, so that every time-filtered query is routed to it. */
export function isTimeless(segment: TableSegment): boolean {
  return isDefaultInterval(segment.interval);
}

/** Only a segment that was once consuming can stick on a remote broker. An uploaded one has its times from the start. */
export function wasConsumed(segment: TableSegment): boolean {
  return segment.status === "DONE" && !isTimeless(segment);
}

const YEAR_10000 = 253_402_300_800_000n;

/** Pinot reads times with no valid unit as days, which puts anything finer far in the future. */
export function lacksUnit({ interval }: TableSegment): boolean {
  return interval.min >= YEAR_10000;
}
