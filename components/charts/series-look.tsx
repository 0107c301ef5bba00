import type { ReactNode } from "react";
import { TONES, type Tone } from "@/components/ui";

export interface SeriesLook {
  name: string;
  label: string;
  color: string;
  tone?: Tone;
  dash?: string;
}

const DASHES = [undefined, "6 3", "2 3", "9 3 2 3"];
const SERIES_COLORS = 5;

export function seriesColor(index: number, tone?: Tone): string {
  return tone ? TONES[tone].mark : `var(--color-series-${(index % SERIES_COLORS) + 1})`;
}

/** A place in the palette for each name, which follows the name and not its rank. Two names never share one while any is free. */
export function slotsByName(names: string[]): number[] {
  const slots = new Map<string, number>();
  for (const name of names.toSorted()) {
    const taken = new Set(slots.values());
    let slot = [...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % SERIES_COLORS;
    while (taken.has(slot) && taken.size < SERIES_COLORS) slot = (slot + 1) % SERIES_COLORS;
    slots.set(name, slot);
  }
  return names.map((name) => slots.get(name)!);
}

/** Lines differ in their dashes as well as their colour. */
export function seriesDash(index: number): string | undefined {
  return DASHES[index % DASHES.length];
}

export function Swatch({ look, isLine }: { look: SeriesLook; isLine: boolean }): ReactNode {
  if (look.tone && !isLine) {
    const Icon = TONES[look.tone].icon;
    return <Icon aria-hidden className="size-3.5 shrink-0" color={look.color} strokeWidth={2.5} />;
  }
  return (
    <svg aria-hidden width={isLine ? 18 : 10} height={10} className="shrink-0">
      <line x2={18} y1={5} y2={5} stroke={look.color} strokeWidth={isLine ? 2 : 10} strokeDasharray={look.dash} />
    </svg>
  );
}
