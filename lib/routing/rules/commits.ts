import { HOUR_MS } from "@/lib/shared/units";
import { sumOf } from "./expectation";
import { type Interval, MAX_TIME, type Windows } from "./pruning";
import type { RoutedTable } from "./route";
import { isTimeless, lacksUnit, type TableSegment, wasConsumed } from "./segment";
import type { TableVersion } from "./table-version";

export interface PlacedSegment {
  table: RoutedTable;
  segment: TableSegment;
}

export function since(time: number): Interval {
  return { min: BigInt(time), max: MAX_TIME };
}

/** How many segments with a usable time range overlap the windows. */
export function countDated({ all, timeless, unitless }: TableVersion, windows: Windows): number {
  return all.count(windows) - timeless.count(windows) - unitless.count(windows);
}

/** The end of the `rank`th newest dated segment, found by counting alone so that no table is scanned. */
export function endOfNewest(versions: TableVersion[], rank: number): number {
  let [low, high] = [0, 2 ** 48];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (sumOf(versions, (version) => countDated(version, [since(middle)])) >= rank) low = middle;
    else high = middle - 1;
  }
  return low;
}

function newestOf(table: RoutedTable, count: number, isWanted: (segment: TableSegment) => boolean): TableSegment[] {
  for (let rank = count; ; rank *= 2) {
    const end = endOfNewest([table.version], rank);
    const found = table.version.all.list([since(end)]).filter((each) => !lacksUnit(each) && isWanted(each));
    if (found.length >= count || end === 0) return found;
  }
}

/** The `count` most recently committed segments, newest first. A segment's end stands in for its commit. */
export function newestCommits(tables: RoutedTable[], count: number): PlacedSegment[] {
  if (count <= 0) return [];
  const isCommit = (segment: TableSegment): boolean =>
    wasConsumed(segment) || (!isTimeless(segment) && !segment.status);
  return tables
    .flatMap((table) => newestOf(table, count, isCommit).map((segment) => ({ table, segment })))
    .sort(({ segment: a }, { segment: b }) => Number(b.interval.max - a.interval.max) || (a.name < b.name ? -1 : 1))
    .slice(0, count);
}

const RATE_HOURS = 24;

/** Each commit adds one stuck segment to a stock broker's remote routing. */
export function commitsPerHour({ version, time }: RoutedTable): number {
  const dated = countDated(version, null);
  if (dated === 0) return 0;
  const hours = Math.max(1, Math.min(RATE_HOURS, (time - endOfNewest([version], dated)) / HOUR_MS));
  return countDated(version, [since(Math.round(time - hours * HOUR_MS))]) / hours;
}
