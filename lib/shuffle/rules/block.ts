import { bytesOfWords, type Cells, WIDE, WORD_BYTES } from "./cells";
import { Flag } from "./partition-flags";
import { addChecksums } from "./total";

/** Ids to a block: few enough that Postgres keeps a block inline and a read touches little it does not need. */
export const BLOCK_SIZE = 100;

const HOLDERS_AT = BLOCK_SIZE / WORD_BYTES;
const WRITTEN_AT = HOLDERS_AT + BLOCK_SIZE;
const BLOCK_WORDS = WRITTEN_AT + BLOCK_SIZE * WIDE;

export function blockOf(id: number): number {
  return Math.floor(id / BLOCK_SIZE);
}

export function offsetOf(id: number): number {
  return id - blockOf(id) * BLOCK_SIZE;
}

/** The running state of a hundred consecutive partitions, and of the mappers with the same ids. Flags come first. */
export class Block {
  private readonly words = new Int32Array(BLOCK_WORDS);
  readonly flags = new Uint8Array(this.words.buffer, 0, BLOCK_SIZE);
  readonly holders = this.words.subarray(HOLDERS_AT, WRITTEN_AT);
  readonly written: Cells = { words: this.words.subarray(WRITTEN_AT), stride: WIDE };
  isChanged = false;

  constructor(stored?: Uint8Array) {
    if (stored) bytesOfWords(this.words).set(stored);
  }

  /**
   * Adds cells `first + offset` up to `first + end` to the totals, but none of zero bytes, and their bytes to `added`.
   * It stops before a partition that is not flagged as written and unread, and gives the offset that it reached.
   */
  add(
    { words, stride }: Cells,
    first: number,
    offset: number,
    end: number,
    added: { low: number; high: number },
  ): number {
    // In locals, since this loop runs for every cell and V8 would load each of them every time round.
    const { flags, words: totals } = this;
    const addBytewise = addChecksums;
    const isWide = stride === WIDE;
    const step = WIDE;
    const unread = Flag.written;
    const watched = Flag.written | Flag.verified | Flag.reported;
    let lowSum = 0;
    let highSum = 0;
    let from = ((first + offset) * stride) | 0;
    for (let to = (WRITTEN_AT + offset * step) | 0; offset < end; offset++, from += stride, to += step) {
      const low = words[from + 1];
      const high = isWide ? words[from + 2] : 0;
      if ((low | high) === 0) continue;
      if ((flags[offset] & watched) !== unread) break;
      const sum = (totals[to + 1] + low) | 0;
      totals[to] = addBytewise(totals[to], words[from]);
      totals[to + 1] = sum;
      if (sum >>> 0 < low >>> 0) totals[to + 2]++;
      if (high !== 0) totals[to + 2] += high;
      lowSum += low >>> 0;
      highSum += high;
    }
    added.low += lowSum;
    added.high += highSum;
    return offset;
  }

  /** Without trailing zeros, so that a small shuffle stays small. */
  toBytes(): Uint8Array {
    return bytesOfWords(this.words.subarray(0, this.words.findLastIndex((word) => word !== 0) + 1));
  }
}
