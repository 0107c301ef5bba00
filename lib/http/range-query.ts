import { z } from "zod";
import { anyInstant } from "@/lib/ingest/fields";
import { resolveRelativeTime } from "@/lib/shared/relative-time";

const LATEST_TIME = Date.UTC(2200, 0, 1);

const bound = (edge: "start" | "end"): z.ZodType<number, string> =>
  z
    .string()
    .transform((text) => resolveRelativeTime(text, Date.now(), edge) ?? anyInstant.safeParse(text).data ?? NaN)
    .pipe(z.number("must be epoch milliseconds, RFC 3339, or relative like now-6h").min(0).max(LATEST_TIME));

/** For charts, which need a range. Both come out as epoch milliseconds. */
export const rangeQuery = z.object({ from: bound("start").prefault("now-24h"), to: bound("end").prefault("now") });

/** For lists, which show everything unless they are given a range. */
export const optionalRangeQuery = z.object({ from: bound("start").optional(), to: bound("end").optional() });

export interface TimeRange {
  from: number;
  to: number;
}

export interface ChartScope extends TimeRange {
  cluster?: string;
}
