import { BLOCK_SIZE } from "../rules/block";
import { PARTITION_STATES, type PartitionState, partitionStateOf } from "../rules/partition-flags";
import type { BlockFlags } from "../rules/summary";

const MAX_TILES = 400;

/** Tile `i` covers `perTile` partitions from `first + i * perTile`, and shows the worst state among them. */
export type PartitionMap = {
  first: number;
  end: number;
  numPartitions: number;
  perTile: number;
  tiles: PartitionState[];
  counts: Record<PartitionState, number>;
};

const RANKS = Uint8Array.from({ length: 256 }, (_, flags) => PARTITION_STATES.indexOf(partitionStateOf(flags)));
const EMPTY = PARTITION_STATES.indexOf("empty");

export function partitionMap(blocks: BlockFlags[], first: number, end: number, numPartitions: number): PartitionMap {
  const size = end - first;
  const perTile = 10 ** Math.max(0, Math.ceil(Math.log10(size / MAX_TILES)));
  const worst = new Uint8Array(Math.ceil(size / perTile)).fill(EMPTY);
  const counts = PARTITION_STATES.map((_, rank) => (rank === EMPTY ? size : 0));
  for (const { block, flags } of blocks) {
    for (let offset = 0; offset < flags.length; offset++) {
      const index = block * BLOCK_SIZE + offset - first;
      if (index < 0 || index >= size) continue;
      const rank = RANKS[flags[offset]];
      const tile = Math.floor(index / perTile);
      counts[EMPTY]--;
      counts[rank]++;
      worst[tile] = Math.min(worst[tile], rank);
    }
  }
  return {
    first,
    end,
    numPartitions,
    perTile,
    tiles: Array.from(worst, (rank) => PARTITION_STATES[rank]),
    counts: Object.fromEntries(PARTITION_STATES.map((state, rank) => [state, counts[rank]])) as PartitionMap["counts"],
  };
}
