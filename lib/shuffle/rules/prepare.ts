import { groupBy } from "@/lib/shared/group-by";
import type { ReaderReport } from "../records";
import type { Archive, Need, SliceRequest } from "./archive";
import { blockOf } from "./block";
import { cellCount, type Cells } from "./cells";
import { readKindOf } from "./reduce";
import type { Entry, Item, Shuffle } from "./shuffle";
import { WHOLE } from "./verdicts";

/** For each Flink reader, its subpartitions as the stored report of its map partition has them. */
export type ReadCells = Map<Entry, Cells | null>;

/** Loads what applying these records will look at, and no more. */
export async function prepare(archive: Archive, items: Item[]): Promise<ReadCells> {
  const groups = [...groupBy(items, (item) => item.shuffle)];
  await archive.load(groups.map(([shuffle, ofShuffle]) => needOf(shuffle, ofShuffle)));

  const ofFlink = groups.filter(([shuffle]) => shuffle.derived.partitionType === "MAP");
  await archive.load(ofFlink.map(([shuffle, ofShuffle]) => supersededNeedOf(shuffle, ofShuffle)));
  const fetches = ofFlink.flatMap(([, ofShuffle]) => ofShuffle.flatMap(fetchOf));
  const answers = await archive.slices(fetches.map(({ request }) => request));
  return new Map(
    fetches.map(({ entry, position }, index) => [
      entry,
      answers[index].find((slice) => slice.position === position)?.cells ?? null,
    ]),
  );
}

function needOf(shuffle: Shuffle, items: Item[]): Need {
  const need: Need = { shuffle, blocks: new Set(), details: new Set(), parts: [] };
  const isMap = shuffle.derived.partitionType === "MAP";
  let cells = 0;
  for (const { entry } of items) {
    const { report } = entry;
    if (report.type === "shuffle.mapper") {
      need.blocks.add(blockOf(report.mapId));
      if (isMap) need.details.add(report.partitionId);
      if (isMap || report.partitionId >= 0) need.blocks.add(blockOf(report.partitionId));
      if (!isMap && entry.cells) cells = Math.max(cells, cellCount(entry.cells));
    } else if (report.type === "shuffle.reader") {
      const { partitionId, startMapIndex: start, endMapIndex: end } = report;
      need.blocks.add(blockOf(partitionId));
      if (isMap || end !== WHOLE) need.details.add(partitionId);
      if (isMap || end === WHOLE) continue;
      need.parts.push({ partitionId, start, end, isChunk: readKindOf(shuffle.derived, start, end) === "chunk" });
    } else if (report.type === "shuffle.logged" && report.partitionId !== undefined) {
      need.blocks.add(blockOf(report.partitionId));
    }
  }
  for (let block = 0; block <= blockOf(cells - 1); block++) need.blocks.add(block);
  return need;
}

/** A Flink producer that runs again supersedes its earlier map partition. */
function supersededNeedOf(shuffle: Shuffle, items: Item[]): Need {
  const earlier = items.flatMap(({ entry: { report } }) =>
    report.type === "shuffle.mapper" ? (shuffle.life.holderOf(report.mapId) ?? []) : [],
  );
  return { shuffle, blocks: new Set(earlier.map(blockOf)), details: new Set(), parts: [] };
}

function fetchOf({ shuffle, entry }: Item): { entry: Entry; position: number; request: SliceRequest }[] {
  if (entry.report.type !== "shuffle.reader") return [];
  const { partitionId, startMapIndex: first, endMapIndex: last } = entry.report;
  const { life } = shuffle;
  const output = life.details.get(partitionId)?.output;
  if (!output || first < 0 || first > last || last >= output.length) return [];
  const mapIds: SliceRequest["mapIds"] = [output.mapId, output.mapId + 1];
  return [{ entry, position: output.position, request: { shuffle, life, mapIds, first, count: last - first + 1 } }];
}

/** Cells that `prepare` may load for a record. */
export function costOf({ shuffle, entry: { report } }: Item): number {
  const isFlinkRead = report.type === "shuffle.reader" && shuffle.derived.partitionType === "MAP";
  return isFlinkRead ? Math.min(widthOf(report), shuffle.life.state.widest) : 0;
}

export function widthOf({ startMapIndex, endMapIndex }: ReaderReport): number {
  return Math.max(endMapIndex - startMapIndex + 1, 0);
}
