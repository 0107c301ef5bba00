import type { IncomingMessage } from "node:http";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { MEBIBYTE } from "@/lib/shared/units";
import { Problem } from "./problem";

/** Stopping early leaves the connection open, so that the reason can still be sent. */
export const piecesOf = (incoming: IncomingMessage): AsyncIterable<Buffer> =>
  incoming.iterator({ destroyOnReturn: false });

function decoded(incoming: IncomingMessage): AsyncIterable<Buffer> {
  const encoding = incoming.headers["content-encoding"]?.toLowerCase() || "identity";
  if (!["identity", "gzip", "x-gzip"].includes(encoding)) {
    throw new Problem(415, `The encoding "${encoding}" cannot be read. Send the body plain or as gzip.`);
  }
  if (encoding === "identity") return piecesOf(incoming);
  return pipeline(piecesOf(incoming), createGunzip({ chunkSize: 256 * 1024 }), () => {});
}

/** Reads a plain or gzipped body whole. `onBytes` hears of each piece, and may throw to stop. */
export async function readBody(
  incoming: IncomingMessage,
  limit: number,
  onBytes?: (count: number) => void,
): Promise<Buffer> {
  const tooLarge = (): Problem =>
    new Problem(413, `The body is over ${limit / MEBIBYTE} MiB once decompressed. Send it in smaller parts.`);
  if (Number(incoming.headers["content-length"]) > limit) throw tooLarge();
  const pieces: Uint8Array[] = [];
  let length = 0;
  try {
    for await (const piece of decoded(incoming)) {
      if ((length += piece.length) > limit) throw tooLarge();
      onBytes?.(piece.length);
      pieces.push(piece);
    }
  } catch (error) {
    throw error instanceof Problem ? error : new Problem(400, `The body cannot be read: ${(error as Error).message}.`);
  }
  return Buffer.concat(pieces, length);
}
