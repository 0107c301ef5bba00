import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { Decompress } from "fzstd";

/** Small enough for V8 to keep the decoded text among its short-lived objects, which nearly doubles the read rate. */
export const CHUNK_BYTES = 96 * 1024;
/** fzstd unpacks all that it is given at once, and a few bytes can stand for a great many. */
const ZSTD_SLICE_BYTES = 4096;
export const SIGNATURE_BYTES = 10;

/** Each with the first bytes of such a file, in hex. */
const PACKINGS = [
  ["gzip", /^1f8b/],
  ["Zstandard", /^28b52ffd/],
  ["zip", /^504b0304/],
  ["bzip2", /^425a683.314159265359/],
  ["xz", /^fd377a585a00/],
  ["LZ4", /^(4c5a34426c6f636b|04224d18)/],
  ["Snappy", /^82534e4150505900/],
  ["UTF-16", /^(fffe|feff)/],
] as const;

export type Packing = (typeof PACKINGS)[number][0];

/** The log cannot be read, or not to its end. The message is for the user. */
export class UnreadableLog extends Error {}

export function packingOf(firstBytes: Buffer): Packing | null {
  const hex = firstBytes.toString("hex", 0, SIGNATURE_BYTES);
  return PACKINGS.find(([, signature]) => signature.test(hex))?.[0] ?? null;
}

/** A log's own bytes, unpacked if its first bytes say so. */
export async function* logBytes(
  source: AsyncIterable<Buffer>,
  readable: Packing[] = ["gzip", "Zstandard"],
): AsyncGenerator<Buffer> {
  const chunks = source[Symbol.asyncIterator]();
  let first = Buffer.alloc(0);
  while (first.length < SIGNATURE_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    first = Buffer.concat([first, next.value]);
  }
  async function* whole(): AsyncGenerator<Buffer> {
    yield first;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  const packing = packingOf(first);
  if (packing === null) return yield* whole();
  if (!readable.includes(packing)) {
    const remedy = packing === "UTF-16" ? "Save it as UTF-8" : "Unpack it";
    throw new UnreadableLog(`it is in ${packing} format. ${remedy} first`);
  }
  try {
    yield* packing === "gzip" ? gunzip(whole()) : unzstd(whole());
  } catch (error) {
    throw new UnreadableLog(`its ${packing} data is cut short or damaged (${(error as Error).message})`);
  }
}

function gunzip(source: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  // An error also ends the iteration, which is where it is handled.
  return pipeline(Readable.from(source), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
}

async function* unzstd(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const output: Buffer[] = [];
  const decompressor = new Decompress((bytes) => output.push(Buffer.from(bytes)));
  for await (const chunk of source) {
    for (let start = 0; start < chunk.length; start += ZSTD_SLICE_BYTES) {
      decompressor.push(chunk.subarray(start, start + ZSTD_SLICE_BYTES));
      yield* output.splice(0);
    }
  }
  decompressor.push(new Uint8Array(), true);
  yield* output;
}
