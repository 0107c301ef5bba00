import { z } from "zod";
import { int64 } from "@/lib/ingest/fields";
import { grouped } from "@/lib/shared/counts";
import { MAX_COUNT } from "./limits";
import { WORD_BYTES, wordsOfBytes } from "./rules/cells";

// A mapper's arrays hold up to a million values, so they are checked in plain loops and come out as 32-bit words.

export const CHECKSUM_RULE = "must be a 32-bit integer";
const BYTE_COUNT_RULE = "must be a 64-bit integer, as a number or a decimal string";
const TOO_MANY = `must hold at most ${grouped(MAX_COUNT)} values`;
const WORD = 2 ** 32;
const SHORT_DECIMAL = /^\d{1,15}$/;

/** Signed or unsigned: both spell the same bits. */
export function isChecksum(value: unknown): value is number {
  return typeof value === "number" && ((value | 0) === value || value >>> 0 === value);
}

/** Each of these fills `words`, and gives the index of the first bad value, or -1. */
type Filler = (values: unknown[], words: Int32Array) => number;

const fillChecksums: Filler = (values, words) => {
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (!isChecksum(value)) return index;
    words[index] = value;
  }
  return -1;
};

const fillByteCounts: Filler = (values, words) => {
  const wide = new BigInt64Array(words.buffer);
  for (let index = 0; index < values.length; index++) {
    const given = values[index];
    if (typeof given === "number" && given >>> 0 === given) {
      words[2 * index] = given;
      continue;
    }
    const value = typeof given === "string" && SHORT_DECIMAL.test(given) ? Number(given) : given;
    if (typeof value === "number" && Number.isSafeInteger(value)) {
      words[2 * index] = value;
      words[2 * index + 1] = Math.floor(value / WORD);
    } else {
      const { data } = int64.safeParse(value);
      if (data === undefined) return index;
      wide[index] = data;
    }
  }
  return -1;
};

function wordArray(wordsEach: 1 | 2, fill: Filler, rule: string, items: object): z.ZodType<Int32Array, unknown> {
  const bytesEach = wordsEach * WORD_BYTES;
  const packed = `one base64 string of little-endian ${8 * bytesEach}-bit integers`;
  const shapes = [
    { type: "array", maxItems: MAX_COUNT, items },
    { type: "string", description: packed },
  ];
  return z
    .unknown()
    .meta({ anyOf: shapes })
    .transform((given, context) => {
      const refuse = (message: string, path: number[] = []): never => {
        context.issues.push({ code: "custom", message, path, input: undefined });
        return z.NEVER;
      };
      if (typeof given === "string") {
        const length = Buffer.byteLength(given, "base64");
        if (length > MAX_COUNT * bytesEach) return refuse(TOO_MANY);
        const bytes = Buffer.from(given, "base64");
        // Node skips what is not base64, which then shows as a shortfall.
        if (bytes.length !== length || length % bytesEach !== 0)
          return refuse(`must be ${packed}, whole and on one line`);
        return wordsOfBytes(bytes);
      }
      if (!Array.isArray(given)) return refuse(given === undefined ? "is required" : `must be an array, or ${packed}`);
      if (given.length > MAX_COUNT) return refuse(TOO_MANY);
      const words = new Int32Array(given.length * wordsEach);
      const bad = fill(given, words);
      return bad === -1 ? words : refuse(rule, [bad]);
    });
}

export const checksumArray = wordArray(1, fillChecksums, CHECKSUM_RULE, { type: "integer" });

/** Two words to a count: the low half, then the high half. */
export const byteCountArray = wordArray(2, fillByteCounts, BYTE_COUNT_RULE, { type: ["integer", "string"] });
