import type { MapperReport } from "../records";
import type { Fault } from "./fault";
import type { Interval } from "./intervals";
import type { Life } from "./life";
import type { Entry, Item, Shuffle } from "./shuffle";

/** What the next records need in a shuffle's current life. */
export type Need = {
  shuffle: Shuffle;
  blocks: Set<number>;
  details: Set<number>;
  /** Split reads: each needs the stored part that it could repeat or overlap. */
  parts: { partitionId: number; start: number; end: number; isChunk: boolean }[];
};

/** Cells `first` to `first + count` of each report, in one life, by the mappers with these ids. */
export type SliceRequest = { shuffle: Shuffle; life: Life; mapIds: Interval; first: number; count: number };

/** A mapper's judged record, with only the requested cells. */
export type Slice = Entry<MapperReport>;

/** Waiting records from a position on: all of them, or the readers of some partitions. */
export type WaitingRequest = { shuffle: Shuffle; from: number; partitionIds: number[] | null };

/**
 * Where the judge keeps records and finds the state that it needs: Postgres in the server, memory in `check shuffle`.
 * Every answer reflects all that was handed to `keep` before.
 */
export interface Archive {
  /** For each new record, the stored ones that it might repeat: the one at its `seq`, or else those that look alike. */
  twins(items: Item[]): Promise<Entry[][]>;
  load(needs: Need[]): Promise<void>;
  /** Loads every block of a life. */
  loadWritten(shuffle: Shuffle, life: Life): Promise<void>;
  slices(requests: SliceRequest[]): Promise<Slice[][]>;
  /** In order, up to the first gap in `seq`, and no more than fit in memory. */
  waiting(requests: WaitingRequest[]): Promise<Item[]>;
  /** Loads the faults with these keys into their shuffles. */
  loadFaults(keys: { shuffle: Shuffle; key: string }[]): Promise<void>;
  /** The first faults of a shuffle in which data was damaged. */
  damagedFaults(shuffle: Shuffle): Promise<Fault[]>;
  keep(item: Item): void;
  keepFault(shuffle: Shuffle, fault: Fault, before: Fault | undefined): void;
}

export const ALL_MAPPERS: Interval = [-(2 ** 31), 2 ** 31];
