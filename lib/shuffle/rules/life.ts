import { Block, BLOCK_SIZE, blockOf, offsetOf } from "./block";
import { cellAt, type Cells, WIDE } from "./cells";
import type { Interval } from "./intervals";
import { Flag, isOwed } from "./partition-flags";
import type { Total, TotalText } from "./total";

/** Counts over one life of a shuffle: from its creation in Celeborn to its expiry. */
export type LifeState = {
  /** The position of its first record. */
  since: number;
  expired: boolean;
  numMappers: number | null;
  numPartitions: number | null;
  /** The most cells in any mapper's report. */
  widest: number;
  mappersReported: number;
  /** A winning mapper's arrays were unusable, so not all that was written is known. */
  hasUnknownOutput: boolean;
  hasOutput: boolean;
  partitionsOwed: number;
  bytesWritten: string;
  bytesVerified: string;
};

/** The state of a partition that is read in parts, or of a Flink map partition. It is stored as JSON. */
export type Detail = {
  ranges?: { width: number; total: TotalText };
  chunks?: { count: number; seen: number; total: TotalText };
  hasDamagedRange?: boolean;
  output?: { position: number; mapId: number; length: number; matched: Coverage; reported: Coverage };
};

export type Coverage = { intervals: Interval[]; bytes: string };

/** A range or chunk that Celeborn has stored, under the two indexes of its report. */
export type Part = { start: number; end: number; total: Total };

export function newLifeState(since: number): LifeState {
  return {
    since,
    expired: false,
    numMappers: null,
    numPartitions: null,
    widest: 0,
    mappersReported: 0,
    hasUnknownOutput: false,
    hasOutput: false,
    partitionsOwed: 0,
    bytesWritten: "0",
    bytesVerified: "0",
  };
}

export function plus(bytes: string, more: bigint): string {
  return String(BigInt(bytes) + more);
}

/** Holders are stored with the sign bit flipped, so that zero can mean none. */
const SIGN_BIT = 1 << 31;

/** Celeborn's state for one life of a shuffle. Whatever has not been loaded into it counts as empty. */
export class Life {
  readonly blocks = new Map<number, Block>();
  readonly details = new Map<number, Detail>();
  readonly changedDetails = new Set<number>();
  /** By partition: stored ranges in ascending order, and stored chunks by index. */
  readonly ranges = new Map<number, Part[]>();
  readonly chunks = new Map<number, Map<number, Part>>();
  /** The position at which the next life began. */
  until: number | null = null;

  constructor(readonly state: LifeState) {}

  flagsOf(partitionId: number): number {
    return this.blocks.get(blockOf(partitionId))?.flags[offsetOf(partitionId)] ?? 0;
  }

  writtenTo(partitionId: number): Total {
    return cellAt(this.block(blockOf(partitionId)).written, offsetOf(partitionId));
  }

  /** Spark: the mapper's winning attempt. Flink: its newest map partition. */
  holderOf(mapId: number): number | null {
    const stored = this.blocks.get(blockOf(mapId))?.holders[offsetOf(mapId)];
    return stored ? stored ^ SIGN_BIT : null;
  }

  setHolder(mapId: number, holder: number): void {
    if (this.holderOf(mapId) === null) this.state.mappersReported++;
    this.changeBlock(blockOf(mapId)).holders[offsetOf(mapId)] = holder ^ SIGN_BIT;
  }

  changeDetail(partitionId: number): Detail {
    if (!this.details.has(partitionId)) this.details.set(partitionId, {});
    this.changedDetails.add(partitionId);
    return this.details.get(partitionId)!;
  }

  mark(partitionId: number, set: number, clear = 0): void {
    const before = this.flagsOf(partitionId);
    const after = (before & ~clear) | set;
    if (after === before) return;
    this.changeBlock(blockOf(partitionId)).flags[offsetOf(partitionId)] = after;
    const { state } = this;
    const { bytes } = this.writtenTo(partitionId);
    const written = Number(countsAsWritten(after)) - Number(countsAsWritten(before));
    const verified = Number(countsAsVerified(after)) - Number(countsAsVerified(before));
    state.partitionsOwed += Number(isOwed(after)) - Number(isOwed(before));
    if (written !== 0) state.bytesWritten = plus(state.bytesWritten, bytes * BigInt(written));
    if (verified !== 0) state.bytesVerified = plus(state.bytesVerified, bytes * BigInt(verified));
  }

  /** Flink: a map partition's total takes the place of any earlier one, and is unread again. */
  replaceWritten(partitionId: number, total: Total): void {
    this.mark(partitionId, 0, ~(Flag.damaged | Flag.refused));
    const halves = [Number(BigInt.asIntN(32, total.bytes)), Number(total.bytes >> 32n)];
    this.changeBlock(blockOf(partitionId)).written.words.set([total.crc32, ...halves], offsetOf(partitionId) * WIDE);
    if (total.bytes !== 0n) this.mark(partitionId, Flag.written);
  }

  /** Spark: adds the first `count` cells to their partitions' totals, skipping those of zero bytes as Celeborn does. */
  fold(cells: Cells, count: number): void {
    const added = { low: 0, high: 0 };
    for (let first = 0; first < count; first += BLOCK_SIZE) {
      const block = this.changeBlock(blockOf(first));
      const size = Math.min(BLOCK_SIZE, count - first);
      for (let offset = 0; (offset = block.add(cells, first, offset, size, added)) < size;) {
        this.mark(first + offset, Flag.written, Flag.verified | Flag.reported);
      }
    }
    this.state.bytesWritten = plus(this.state.bytesWritten, (BigInt(added.high) << 32n) + BigInt(added.low));
  }

  private block(index: number): Block {
    let block = this.blocks.get(index);
    if (!block) this.blocks.set(index, (block = new Block()));
    return block;
  }

  private changeBlock(index: number): Block {
    const block = this.block(index);
    block.isChanged = true;
    return block;
  }
}

function countsAsWritten(flags: number): boolean {
  return (flags & Flag.written) !== 0 && (flags & (Flag.superseded | Flag.verified)) !== Flag.superseded;
}

function countsAsVerified(flags: number): boolean {
  return (flags & (Flag.written | Flag.verified | Flag.damaged)) === (Flag.written | Flag.verified);
}
