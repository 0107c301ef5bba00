"use client";

import type { ReactNode } from "react";
import { Bar, BarChart, XAxis, YAxis } from "recharts";
import { AppLink, formatCount, StatusBadge, type Tone } from "@/components/ui";
import { seriesColor } from "./series-look";

export interface Category {
  label: string;
  value: number;
  tone?: Tone;
  href?: string;
}

interface CategoryBarsProps {
  /** Names the chart for screen readers and tests. */
  label: string;
  categories: Category[];
  format?: (value: number) => string;
}

const ROW_HEIGHT = 28;

/** Horizontal bars. Each row is plain text, and a link if it has one, laid over the drawing. */
export function CategoryBars({ label, categories, format = formatCount }: CategoryBarsProps): ReactNode {
  const bars = categories.map(({ value, tone }) => ({ value, fill: seriesColor(0, tone) }));
  return (
    <figure aria-label={label} className="relative">
      <div aria-hidden className="pointer-events-none absolute inset-y-0 right-12 left-44">
        <BarChart
          responsive
          layout="vertical"
          data={bars}
          accessibilityLayer={false}
          margin={{ top: 0, right: 0, bottom: 0, left: 0 }}
          style={{ width: "100%", height: "100%" }}
        >
          <XAxis hide type="number" domain={[0, "dataMax"]} />
          <YAxis hide type="category" />
          <Bar
            dataKey="value"
            barSize={12}
            radius={3}
            minPointSize={(value) => (value ? 3 : 0)}
            background={{ fill: "var(--color-subtle)", radius: 3 }}
            isAnimationActive={false}
          />
        </BarChart>
      </div>
      <ul>
        {categories.map(({ label: name, value, tone, href }) => {
          const row = (
            <span className="flex items-center justify-between" style={{ height: ROW_HEIGHT }}>
              <span title={name} className="max-w-42 truncate">
                {tone ? <StatusBadge tone={tone}>{name}</StatusBadge> : name}
              </span>
              <span className="font-medium tabular-nums">{format(value)}</span>
            </span>
          );
          return (
            <li key={name}>
              {href ? (
                <AppLink href={href} className="-mx-2 block rounded-md px-2 hover:bg-subtle/60">
                  {row}
                </AppLink>
              ) : (
                row
              )}
            </li>
          );
        })}
      </ul>
    </figure>
  );
}
