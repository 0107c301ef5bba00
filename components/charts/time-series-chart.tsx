"use client";

import { useRouter } from "next/navigation";
import { useRef, type MouseEvent, type ReactNode, type Ref } from "react";
import {
  Bar,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  usePlotArea,
  XAxis,
  YAxis,
  type DotItemDotProps,
} from "recharts";
import {
  AppLink,
  EmptyState,
  formatCompact,
  formatCount,
  formatDuration,
  formatTime,
  useScopedHref,
  zoneName,
  type Tone,
} from "@/components/ui";
import { isSilent, silentRuns, timeTicks, toBuckets, type Bucket, type TimeSeries } from "./buckets";
import { seriesColor, seriesDash, slotsByName, Swatch, type SeriesLook } from "./series-look";

/** A clicked bucket gives its times, in epoch milliseconds, and its series if only one has a value. A legend entry gives its series. */
export type ChartTarget = { from?: number; to?: number; series?: string };

interface TimeSeriesChartProps {
  /** Names the chart for screen readers and tests. */
  label: string;
  data: TimeSeries;
  /** Bars are stacked. */
  kind: "bars" | "lines";
  /** What the vertical axis measures, such as "Shuffles". */
  unit: string;
  /** Words and tones for series, by name. Give a tone only to a series that is a state. */
  looks?: Record<string, { label: string; tone?: Tone }>;
  format?: (value: number) => string;
  /** A level to compare with, such as 1 for a ratio. */
  baseline?: { value: number; label: string };
  hrefOf?: (target: ChartTarget) => string;
  height?: number;
  empty?: ReactNode;
}

const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--color-muted)", fontSize: 11 } };

interface BucketDetailsProps {
  bucket: Bucket | undefined;
  looks: SeriesLook[];
  isLine: boolean;
  format: (value: number) => string;
}

function BucketDetails({ bucket, looks, isLine, format }: BucketDetailsProps): ReactNode {
  if (!bucket) return null;
  return (
    <div role="status" className="max-w-72 space-y-1 rounded-lg border bg-surface px-3 py-2 text-xs shadow-lg">
      <p className="font-medium">{formatTime(bucket.start)}</p>
      {isSilent(bucket) && <p className="text-muted">No reports</p>}
      {bucket.values.map(
        (value, index) =>
          value !== null && (
            <p key={looks[index].name} className="flex items-center gap-1.5">
              <Swatch look={looks[index]} isLine={isLine} />
              <span className="truncate text-muted">{looks[index].label}</span>
              <span className="ml-auto pl-3 font-medium tabular-nums">{format(value)}</span>
            </p>
          ),
      )}
    </div>
  );
}

/** A value between two gaps has no line to either side, so it needs a dot to be seen at all. */
function lonePointDot(points: (number | null)[], color: string): (dot: DotItemDotProps) => ReactNode {
  const has = (index: number): boolean => typeof points[index] === "number";
  return function LonePoint({ cx, cy, index }) {
    return has(index) && !has(index - 1) && !has(index + 1) ? <circle cx={cx} cy={cy} r={2.5} fill={color} /> : null;
  };
}

function PlotArea({ ref }: { ref: Ref<SVGRectElement> }): ReactNode {
  return <rect ref={ref} {...usePlotArea()} fill="none" />;
}

export function TimeSeriesChart(props: TimeSeriesChartProps): ReactNode {
  const { label, data, kind, unit, format, baseline, hrefOf, height = 200, empty } = props;
  const router = useRouter();
  const plot = useRef<SVGRectElement>(null);
  const scoped = useScopedHref();
  const buckets = toBuckets(data);
  if (buckets.every(isSilent)) return empty ?? <EmptyState title="No reports in this time range" />;

  const isLine = kind === "lines";
  const ticks = timeTicks(buckets, data.stepMs);
  const gaps = silentRuns(buckets);
  const slots = props.looks ? null : slotsByName(data.series.map(({ name }) => name));
  const looks = data.series.map(({ name }, index): SeriesLook => {
    const given = props.looks?.[name];
    const slot = slots?.[index] ?? index;
    const dash = isLine ? seriesDash(slot) : undefined;
    return { name, label: given?.label ?? name, tone: given?.tone, color: seriesColor(slot, given?.tone), dash };
  });

  // Recharts knows only which bucket was last hovered over, and a tap hovers over none.
  function openBucket({ clientX, clientY }: MouseEvent): void {
    const area = plot.current?.getBoundingClientRect();
    if (!hrefOf || !area || clientY < area.top || clientY > area.bottom) return;
    const bucket = buckets[Math.floor(((clientX - area.left) / area.width) * buckets.length)];
    if (!bucket) return;
    const present = looks.filter((_, index) => bucket.values[index]);
    const series = present.length === 1 ? present[0].name : undefined;
    router.push(scoped(hrefOf({ from: bucket.start, to: bucket.start + data.stepMs, series })));
  }

  return (
    <figure aria-label={label} className="space-y-2" onClick={openBucket}>
      <figcaption className="flex justify-between gap-4 text-xs text-muted">
        <span>{unit}</span>
        <span className="shrink-0">
          {formatDuration(data.stepMs)} steps, {zoneName(buckets[0].start)}
        </span>
      </figcaption>
      <ComposedChart
        responsive
        aria-label={label}
        data={buckets}
        margin={{ top: 8, right: 4, bottom: 0, left: 0 }}
        barCategoryGap="12%"
        style={{ width: "100%", height, cursor: hrefOf && "pointer" }}
      >
        <PlotArea ref={plot} />
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis
          {...AXIS}
          dataKey="start"
          scale="band"
          ticks={[...ticks.keys()]}
          tickFormatter={(start) => ticks.get(start) ?? ""}
        />
        <YAxis
          {...AXIS}
          width="auto"
          allowDecimals={isLine && format !== undefined}
          tickFormatter={(value) => (format ?? formatCompact)(value)}
        />
        {gaps.map(({ first, last }) => (
          <ReferenceArea key={first} x1={first} x2={last} fill="var(--color-no-reports)" fillOpacity={1} />
        ))}
        {baseline && (
          <ReferenceLine
            y={baseline.value}
            stroke="var(--color-muted)"
            strokeDasharray="1 3"
            ifOverflow="extendDomain"
          />
        )}
        <Tooltip
          isAnimationActive={false}
          filterNull={false}
          cursor={{ stroke: "var(--color-line-strong)" }}
          content={({ label: start }) => (
            <BucketDetails
              bucket={buckets.find((bucket) => bucket.start === start)}
              looks={looks}
              isLine={isLine}
              format={format ?? formatCount}
            />
          )}
        />
        {looks.map(({ name, color, dash }, index) => {
          const shared = { name, dataKey: `values[${index}]`, isAnimationActive: false };
          const dot = lonePointDot(data.series[index].points, color);
          return isLine ? (
            <Line key={name} {...shared} stroke={color} strokeWidth={2} strokeDasharray={dash} dot={dot} />
          ) : (
            <Bar key={name} {...shared} stackId="all" fill={color} maxBarSize={32} />
          );
        })}
      </ComposedChart>
      <ul className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted *:flex *:min-h-6 *:min-w-0 *:items-center *:gap-1.5">
        {looks.map((look) => (
          <li key={look.name}>
            <Swatch look={look} isLine={isLine} />
            {hrefOf ? (
              <AppLink href={hrefOf({ series: look.name })} className="truncate hover:text-ink hover:underline">
                {look.label}
              </AppLink>
            ) : (
              <span className="truncate">{look.label}</span>
            )}
          </li>
        ))}
        {baseline && (
          <li>
            <Swatch look={{ name: "", label: baseline.label, color: "var(--color-muted)", dash: "1 3" }} isLine />
            {baseline.label}
          </li>
        )}
        {gaps.length > 0 && (
          <li>
            <span className="size-2.5 border border-line-strong bg-no-reports" />
            No reports
          </li>
        )}
      </ul>
    </figure>
  );
}
