import { bytesOfWords, type Cells, WIDE, WORD_BYTES } from "./cells";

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

  /** Without trailing zeros, so that a small shuffle stays small. */
  toBytes(): Uint8Array {
    return bytesOfWords(this.words.subarray(0, this.words.findLastIndex((word) => word !== 0) + 1));
  }
}
