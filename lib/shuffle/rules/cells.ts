import { addChecksums, joinWords, type Total } from "./total";

/**
 * A mapper's two arrays, interleaved so that one partition is one short slice. A cell is its checksum, the low half of
 * its byte count and, only if some count in the report needs it, the high half: 8 or 12 bytes, little-endian.
 */
export type Cells = { words: Int32Array; stride: number };

const NARROW = 2;
export const WIDE = 3;
export const WORD_BYTES = 4;

/** `byteWords` holds the low and the high half of each count. The shorter array is padded with zeros. */
export function interleave(checksums: Int32Array, byteWords: Int32Array): Cells {
  const counts = byteWords.length / 2;
  let highBits = 0;
  for (let cell = 0; cell < counts; cell++) highBits |= byteWords[2 * cell + 1];
  const stride = highBits === 0 ? NARROW : WIDE;
  const words = new Int32Array(Math.max(checksums.length, counts) * stride);
  for (let cell = 0; cell < checksums.length; cell++) words[cell * stride] = checksums[cell];
  for (let cell = 0; cell < counts; cell++) {
    words[cell * stride + 1] = byteWords[2 * cell];
    if (stride === WIDE) words[cell * stride + 2] = byteWords[2 * cell + 1];
  }
  return { words, stride };
}

export function cellCount({ words, stride }: Cells): number {
  return words.length / stride;
}

export function cellAt({ words, stride }: Cells, index: number): Total {
  const at = index * stride;
  return { crc32: words[at], bytes: joinWords(words[at + 1], stride === WIDE ? words[at + 2] : 0) };
}

export function sliceCells({ words, stride }: Cells, first: number, count: number): Cells {
  return { words: words.subarray(first * stride, (first + count) * stride), stride };
}

/** Combines every cell, those of zero bytes too. A million 32-bit halves add up exactly in a double. */
export function totalOfCells({ words, stride }: Cells): Total {
  let crc32 = 0;
  let low = 0;
  let high = 0;
  for (let at = 0; at < words.length; at += stride) {
    crc32 = addChecksums(crc32, words[at]);
    low += words[at + 1] >>> 0;
    if (stride === WIDE) high += words[at + 2];
  }
  return { crc32, bytes: BigInt.asIntN(64, (BigInt(high) << 32n) + BigInt(low)) };
}

export function bytesOfWords(words: Int32Array | BigInt64Array): Uint8Array {
  return new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
}

/** Copies only bytes that do not start on a word boundary. */
export function wordsOfBytes(bytes: Uint8Array): Int32Array {
  const { buffer, byteOffset } = bytes.byteOffset % WORD_BYTES === 0 ? bytes : new Uint8Array(bytes);
  return new Int32Array(buffer, byteOffset, bytes.length / WORD_BYTES);
}
