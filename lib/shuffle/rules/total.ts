/** Celeborn's `CommitMetadata`: a combined checksum and a byte count. */
export type Total = { crc32: number; bytes: bigint };

/** A total as it is stored and sent, with the byte count in decimal. */
export type TotalText = { crc32: number; bytes: string };

export const NOTHING: Total = { crc32: 0, bytes: 0n };

/** Adds the four bytes of each checksum apart, modulo 256. The top bits are left out of the sum so that none carries. */
export function addChecksums(a: number, b: number): number {
  return ((a & 0x7f7f7f7f) + (b & 0x7f7f7f7f)) ^ ((a ^ b) & 0x80808080);
}

function subtractChecksums(a: number, b: number): number {
  return ((a | 0x80808080) - (b & 0x7f7f7f7f)) ^ (~(a ^ b) & 0x80808080);
}

export function add(a: Total, b: Total): Total {
  return { crc32: addChecksums(a.crc32, b.crc32), bytes: BigInt.asIntN(64, a.bytes + b.bytes) };
}

export function subtract(a: Total, b: Total): Total {
  return { crc32: subtractChecksums(a.crc32, b.crc32), bytes: BigInt.asIntN(64, a.bytes - b.bytes) };
}

export function sum(totals: Total[]): Total {
  return totals.reduce(add, NOTHING);
}

export function equal(a: Total, b: Total): boolean {
  return a.crc32 === b.crc32 && a.bytes === b.bytes;
}

export function toText({ crc32, bytes }: Total): TotalText {
  return { crc32, bytes: String(bytes) };
}

export function fromText({ crc32, bytes }: TotalText): Total {
  return { crc32, bytes: BigInt(bytes) };
}

const WORD = 2 ** 32;

/** Joins the two 32-bit halves of a signed 64-bit count. */
export function joinWords(low: number, high: number): bigint {
  return high === 0 ? BigInt(low >>> 0) : BigInt(high) * BigInt(WORD) + BigInt(low >>> 0);
}
