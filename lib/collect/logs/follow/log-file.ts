import { createHash } from "node:crypto";
import { open, readdir, stat, type FileHandle } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { CHUNK_BYTES, logBytes, packingOf, SIGNATURE_BYTES } from "../log-bytes";

export const MARK_BYTES = 1024;

/**
 * A place in a log, known by the bytes just before it. Names and inodes would not do: rotation renames, copies and
 * compresses files, and inodes are reused.
 */
export interface Mark {
  /** In the unpacked log. */
  offset: number;
  digest: string;
}

export function markAfter(offset: number, bytesBefore: Buffer): Mark {
  return { offset, digest: createHash("sha256").update(bytesBefore).digest("hex") };
}

/** The unpacked log from `offset` to its present end. */
export async function* bytesFrom(file: FileHandle, offset: number): AsyncGenerator<Buffer> {
  if (!(await isPacked(file))) return yield* rawBytes(file, offset);
  let toSkip = offset;
  for await (const chunk of logBytes(rawBytes(file, 0))) {
    if (toSkip < chunk.length) yield chunk.subarray(toSkip);
    toSkip = Math.max(toSkip - chunk.length, 0);
  }
}

export async function isPacked(file: FileHandle): Promise<boolean> {
  const { buffer } = await file.read(Buffer.alloc(SIGNATURE_BYTES), 0, SIGNATURE_BYTES, 0);
  return packingOf(buffer) !== null;
}

/** What a mark at `offset` is made from. */
export async function bytesBefore(file: FileHandle, offset: number): Promise<Buffer> {
  const length = Math.min(offset, MARK_BYTES);
  let bytes = Buffer.alloc(0);
  for await (const chunk of bytesFrom(file, offset - length)) {
    bytes = Buffer.concat([bytes, chunk.subarray(0, length - bytes.length)]);
    if (bytes.length === length) break;
  }
  return bytes;
}

export async function holdsMark(file: FileHandle, mark: Mark): Promise<boolean> {
  return markAfter(mark.offset, await bytesBefore(file, mark.offset)).digest === mark.digest;
}

/** The rotated copy beside `path` that holds the mark, and then the copies rotated after it, oldest first. */
export async function rotatedCopies(path: string, mark: Mark, modifiedSince: number): Promise<string[]> {
  const folder = dirname(path);
  const stem = basename(path).replace(/\.[^.]*$/, "");
  const siblings = [];
  for (const name of await readdir(folder)) {
    if (name === basename(path) || !name.startsWith(stem)) continue;
    const stats = await stat(join(folder, name)).catch(() => null);
    if (stats?.isFile() && stats.mtimeMs >= modifiedSince) siblings.push({ name, modifiedAt: stats.mtimeMs });
  }
  // Where the clock cannot tell two apart, the higher number is the older, as logrotate counts.
  const names = siblings.toSorted((a, b) => a.modifiedAt - b.modifiedAt || b.name.localeCompare(a.name));
  for (const [index, { name }] of names.entries()) {
    if (!(await withFile(join(folder, name), (file) => holdsMark(file, mark)).catch(() => false))) continue;
    const sameSeries = names.slice(index).filter((later) => seriesOf(later.name) === seriesOf(name));
    return sameSeries.map((copy) => join(folder, copy.name));
  }
  return [];
}

export async function withFile<T>(path: string, read: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await open(path);
  try {
    return await read(file);
  } finally {
    await file.close();
  }
}

function seriesOf(name: string): string {
  return name.replace(/\.(gz|zst)$/, "").replace(/\d+/g, "0");
}

/** The first read is small, as most polls find little. After it, the disk works on a large block ahead of the parser. */
async function* rawBytes(file: FileHandle, offset: number): AsyncGenerator<Buffer> {
  let position = offset;
  const read = async (size: number): Promise<Buffer> => {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(size), 0, size, position);
    position += bytesRead;
    return buffer.subarray(0, bytesRead);
  };
  for (let block = await read(CHUNK_BYTES); block.length > 0;) {
    const next = read(block.length < CHUNK_BYTES ? CHUNK_BYTES : 10 * CHUNK_BYTES);
    // The caller may stop before it is awaited.
    next.catch(() => {});
    for (let start = 0; start < block.length; start += CHUNK_BYTES) yield block.subarray(start, start + CHUNK_BYTES);
    block = await next;
  }
}
