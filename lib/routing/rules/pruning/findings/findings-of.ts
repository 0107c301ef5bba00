import { grouped } from "@/lib/shared/counts";
import type { Plan } from "../plan";
import { unlessRefused } from "../refusal";
import type { TimeColumn } from "../schema";
import type { SegmentIndex } from "../segment-index";
import type { Segment } from "../sorted-segments";
import type { PruningFinding } from "./finding";
import { missingRows } from "./missing-rows";
import { notPrunable } from "./not-prunable";
import { unitMismatch } from "./unit-mismatch";

function prunerOff(time: TimeColumn, needed: number, all: number): PruningFinding {
  return {
    code: "TIME_PRUNER_OFF",
    needed,
    message: `The table is not set to prune by ${time.name}. With the time pruner, this query would need ${grouped(needed)} of its ${grouped(all)} segments.`,
    advice: `Add "time" to routing.segmentPrunerTypes in the table config. Brokers of other clusters take the change only when they restart.`,
  };
}

export function findingsOf<S extends Segment>(plan: Plan, index: SegmentIndex<S>): PruningFinding[] {
  const { trace } = plan;
  const { time } = trace.table;
  if (!time) return [];
  return [
    trace.timePruner
      ? unlessRefused(() => missingRows(plan, time, index))
      : prunerOff(time, index.count(plan.timeWindows), index.size),
    unitMismatch(trace, time),
    notPrunable(trace, time),
  ].filter((finding) => finding !== undefined);
}
