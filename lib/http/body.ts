import { Readable, pipeline } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { createGunzip } from "node:zlib";
import { Problem } from "./problem";

export const MEBIBYTE = 1024 * 1024;

function decoded(request: Request): AsyncIterable<Uint8Array> | Uint8Array[] {
  const encoding = request.headers.get("content-encoding")?.trim().toLowerCase() || "identity";
  if (!["identity", "gzip", "x-gzip"].includes(encoding)) {
    throw new Problem(415, `The encoding "${encoding}" cannot be read. Send the body plain or as gzip.`);
  }
  const body = request.body as ReadableStream<Uint8Array> | null;
  if (!body) return [];
  if (encoding === "identity") return body.values({ preventCancel: true });
  return pipeline(
    Readable.from(body.values({ preventCancel: true })),
    createGunzip({ chunkSize: 256 * 1024 }),
    () => {},
  );
}

/** Reads a plain or gzipped body whole. `onBytes` hears of each piece, and may throw to stop. */
export async function readBody(request: Request, limit: number, onBytes?: (count: number) => void): Promise<Buffer> {
  const tooLarge = (): Problem =>
    new Problem(413, `The body is over ${limit / MEBIBYTE} MiB once decompressed. Send it in smaller parts.`);
  if (Number(request.headers.get("content-length")) > limit) throw tooLarge();
  const pieces: Uint8Array[] = [];
  let length = 0;
  try {
    for await (const piece of decoded(request)) {
      if ((length += piece.length) > limit) throw tooLarge();
      onBytes?.(piece.length);
      pieces.push(piece);
    }
  } catch (error) {
    throw error instanceof Problem ? error : new Problem(400, `The body cannot be read: ${(error as Error).message}.`);
  }
  return Buffer.concat(pieces, length);
}
