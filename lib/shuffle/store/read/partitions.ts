import { z } from "zod";
import { db } from "@/lib/db/client";
import { type Paging, readCursor, toPage } from "@/lib/http/list-query";
import { MAX_COUNT } from "../../limits";
import { BLOCK_SIZE, blockOf } from "../../rules/block";
import { Life } from "../../rules/life";
import { partitionStateOf } from "../../rules/partition-flags";
import { shownLife, type ShuffleKey } from "../../rules/shuffle";
import type { BlockFlags } from "../../rules/summary";
import { toText } from "../../rules/total";
import {
  mapperShare,
  type Marks,
  marksOf,
  type PartitionView,
  type ShareView,
  subpartitionShares,
} from "../../views/partition";
import { partitionMap, type PartitionMap } from "../../views/partition-map";
import { shuffleView } from "../../views/shuffle";
import { parseFault } from "../fault-rows";
import { loadBlocks, loadDetails } from "../life-rows";
import { findSlices } from "../lookups";
import { findShuffle, readFlags, type StoredShuffle } from "./shuffles";

const FAULTS_MARKED = 1000;

export async function readPartitionMap(
  key: ShuffleKey,
  range: { first?: number; end?: number },
): Promise<PartitionMap> {
  const shuffle = await findShuffle(key);
  const declared = shuffleView(key, shuffle).numPartitions;
  const blocks = await readFlags(shuffle, [range.first ?? 0, range.end ?? declared ?? MAX_COUNT]);
  const numPartitions = declared ?? endOfFlags(blocks);
  const end = Math.min(range.end ?? numPartitions, numPartitions);
  return partitionMap(blocks, Math.min(range.first ?? 0, end), end, numPartitions);
}

/** Logs may name partitions without saying how many there are. */
function endOfFlags(blocks: BlockFlags[]): number {
  const last = blocks.findLast(({ flags }) => flags.some(Boolean));
  return last ? last.block * BLOCK_SIZE + last.flags.findLastIndex(Boolean) + 1 : 0;
}

export async function readPartition(
  key: ShuffleKey,
  partitionId: number,
  query: Paging & { first: number },
): Promise<PartitionView> {
  const shuffle = await findShuffle(key);
  const { subjectId, isMap } = shuffle;
  const life = new Life(shownLife(shuffle.derived));
  await loadBlocks(db(), [{ subjectId, life, id: blockOf(partitionId) }]);
  if (isMap) await loadDetails(db(), [{ subjectId, life, id: partitionId }]);
  const faults = await db().shuffleFault.findMany({
    where: { subjectId, partitionId },
    orderBy: { startIndex: "asc" },
    take: FAULTS_MARKED,
  });
  const marks = marksOf(faults.map(parseFault), isMap);

  // A page is a run of ids, so a mapper's attempts are never split over two pages.
  const first = readCursor(query.cursor, z.int().min(0).max(MAX_COUNT)) ?? query.first;
  const idCount = (isMap ? life.details.get(partitionId)?.output?.length : life.state.numMappers) ?? 0;
  const end = Math.max(first, Math.min(first + query.limit, idCount));
  return {
    partitionId,
    state: partitionStateOf(life.flagsOf(partitionId)),
    written: toText(life.writtenTo(partitionId)),
    firstMarked: marks.first,
    items: await sharesOf(shuffle, life, { partitionId, first, end }, marks),
    next: end < idCount ? toPage([end, idCount], 1, (id) => id).next : null,
  };
}

type Run = { partitionId: number; first: number; end: number };

async function sharesOf(
  shuffle: StoredShuffle,
  life: Life,
  { partitionId, first, end }: Run,
  marks: Marks,
): Promise<ShareView[]> {
  const { subjectId, derived } = shuffle;
  const place = { subjectId, since: life.state.since, until: derived.firstLife && derived.life.since };
  if (!shuffle.isMap) {
    if (partitionId < 0) return [];
    const [slices] = await findSlices(db(), [{ ...place, mapIds: [first, end], first: partitionId, count: 1 }]);
    return slices.map((slice) => mapperShare(slice, marks));
  }
  const output = life.details.get(partitionId)?.output;
  if (!output) return [];
  const [slices] = await findSlices(db(), [
    { ...place, mapIds: [output.mapId, output.mapId + 1], first, count: end - first },
  ]);
  const slice = slices.find(({ position }) => position === output.position);
  return slice ? subpartitionShares(slice, first, end - first, marks) : [];
}
