"use client";

import { ZoomOut } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Bar, BarChart, ReferenceArea, Tooltip, XAxis, YAxis } from "recharts";
import { timeTicks } from "@/components/charts/buckets";
import {
  Button,
  TONES,
  formatCompact,
  formatCount,
  formatDuration,
  formatTime,
  Notice,
  plural,
  useFilters,
} from "@/components/ui";
import type { Timeline, TimelineBucket, TimelineLane } from "@/lib/routing/rules/timeline";

const KINDS = [
  { key: "needed", label: "Needed", color: "var(--color-series-1)" },
  { key: "stuck", label: "Stuck", color: TONES.warning.mark },
  { key: "pruned", label: "Not needed", color: "var(--color-line-strong)" },
] as const;

const TICK = { fill: "var(--color-muted)", fontSize: 11 };

/** The window stands this much taller than the bars, which would otherwise hide it. */
const WINDOW_HEADROOM = 1.2;

/** A click narrows the span to this many of its steps on either side. */
const ZOOM_STEPS = 4;

export interface Zoom {
  spanFrom: string;
  spanTo: string;
}

/** The timeline's span lives in the URL, and the server counts its buckets. */
export function useZoom(): ReturnType<typeof useFilters<keyof Zoom>> {
  return useFilters({ spanFrom: "", spanTo: "" });
}

function BucketDetails({ bucket }: { bucket: TimelineBucket | undefined }): ReactNode {
  if (!bucket) return null;
  return (
    <div role="status" className="rounded-lg border bg-surface px-3 py-2 text-xs shadow-lg">
      <p className="font-medium">Ending from {formatTime(bucket.from)}</p>
      {KINDS.map(({ key, label }) => (
        <p key={key} className="flex justify-between gap-4 tabular-nums">
          <span className="text-muted">{label}</span> {formatCount(bucket[key])}
        </p>
      ))}
    </div>
  );
}

interface LaneProps {
  timeline: Timeline;
  lane: TimelineLane;
  fills: Record<(typeof KINDS)[number]["key"], string>;
  onZoom: (time: number) => void;
}

function Lane({ timeline: { from, to, step, windows }, lane, fills, onZoom }: LaneProps): ReactNode {
  const { cluster, expected, buckets, totals } = lane;
  const counts = { ...totals, needed: expected };
  const ticks = timeTicks(
    buckets.map((bucket) => ({ start: bucket.from, values: [] })),
    step,
  );
  const peak = Math.max(1, ...buckets.map(({ needed, stuck, pruned }) => needed + stuck + pruned));
  const bucketAt = (time: number): number => from + Math.floor((Math.min(time, to - 1) - from) / step) * step;
  return (
    <div className="space-y-1">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1 text-xs text-muted">
        <span className="mr-auto text-sm font-medium wrap-anywhere text-ink">{cluster}</span>
        {KINDS.filter(({ key }) => key !== "stuck" || totals.stuck > 0).map(({ key, label }) => (
          <span key={key} className="flex items-center gap-1.5">
            <svg aria-hidden width={10} height={10}>
              <rect width={10} height={10} fill={fills[key]} />
            </svg>
            {formatCount(counts[key])} {label.toLowerCase()}
            {key === "needed" &&
              expected > 0 &&
              totals.consuming > 0 &&
              ` (${formatCount(totals.consuming)} consuming)`}
          </span>
        ))}
        {totals.undated > 0 && <span>{formatCount(totals.undated)} with no usable times</span>}
      </div>
      <BarChart
        responsive
        aria-label={`Segments of ${cluster} by time`}
        data={buckets}
        barCategoryGap="8%"
        margin={{ top: 4, right: 2, bottom: 0, left: 0 }}
        style={{ width: "100%", height: 124, cursor: "zoom-in" }}
        onClick={({ activeLabel }) => typeof activeLabel === "number" && onZoom(activeLabel)}
      >
        <XAxis
          dataKey="from"
          height={20}
          ticks={[...ticks.keys()]}
          tickFormatter={(time: number) => ticks.get(time) ?? ""}
          tickLine={false}
          axisLine={false}
          tick={TICK}
        />
        <YAxis
          width={36}
          allowDecimals={false}
          ticks={[0, peak]}
          domain={[0, peak * WINDOW_HEADROOM]}
          tickLine={false}
          axisLine={false}
          tick={TICK}
          tickFormatter={formatCompact}
        />
        {windows?.map((window) => (
          <ReferenceArea
            key={`${window.from} ${window.to}`}
            x1={bucketAt(window.from)}
            x2={bucketAt(window.to)}
            fill="var(--color-accent)"
            fillOpacity={0.12}
            stroke="var(--color-accent)"
            strokeDasharray="3 3"
          />
        ))}
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: "var(--color-subtle)" }}
          content={({ label }) => <BucketDetails bucket={buckets.find((bucket) => bucket.from === label)} />}
        />
        {KINDS.map(({ key }) => (
          <Bar key={key} dataKey={key} stackId="all" fill={fills[key]} isAnimationActive={false} />
        ))}
      </BarChart>
    </div>
  );
}

export function SegmentTimeline({ timeline }: { timeline: Timeline }): ReactNode {
  const [zoom, setZoom] = useZoom();
  const stripes = useId();
  const { from, step, windows, lanes, unplaced } = timeline;
  const fills = { needed: KINDS[0].color, stuck: `url(#${stripes})`, pruned: KINDS[2].color };
  const zoomTo = (start: number, end: number): void =>
    setZoom({ spanFrom: String(Math.max(0, start)), spanTo: String(end) });
  const lastWindow = windows?.at(-1);
  return (
    <figure aria-label="Timeline of segments" className="space-y-3">
      <svg aria-hidden className="absolute size-0">
        <pattern id={stripes} width={5} height={5} patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
          <rect width={5} height={5} fill={KINDS[1].color} />
          <rect width={1.5} height={5} fill="var(--color-surface)" />
        </pattern>
      </svg>
      {unplaced > 0 && (
        <Notice tone="unknown">
          The broker also queried {plural(unplaced, "segment")} of those not needed. Only a probe can say which.
        </Notice>
      )}
      {lanes.map((lane) => (
        <Lane
          key={lane.cluster}
          timeline={timeline}
          lane={lane}
          fills={fills}
          onZoom={(time) => zoomTo(time - ZOOM_STEPS * step, time + (ZOOM_STEPS + 1) * step)}
        />
      ))}
      <figcaption className="flex flex-wrap items-center gap-2 text-xs text-muted">
        <span className="grow basis-64">
          Segments by end time since {formatTime(from)}, in steps of {formatDuration(step)}.{" "}
          {windows ? "The dashed box is the query's window." : "This query is not pruned by time."} Consuming segments
          have no times yet, so every window takes them and they are not drawn.
          {lanes.some(({ totals }) => totals.stuck > 0) &&
            " Which ones are stuck comes from a probe, or for a remote cluster is inferred from the count."}
        </span>
        {zoom.spanFrom ? (
          <Button small icon={ZoomOut} onClick={() => setZoom({ spanFrom: null, spanTo: null })}>
            Whole table
          </Button>
        ) : (
          lastWindow && (
            <Button small onClick={() => zoomTo(2 * lastWindow.from - lastWindow.to - step, lastWindow.to + step)}>
              Zoom to the window
            </Button>
          )
        )}
      </figcaption>
    </figure>
  );
}
