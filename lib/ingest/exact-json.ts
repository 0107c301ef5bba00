// JSON with exact 64-bit integers, at the speed of JSON.parse. Parsers written in JavaScript build a string one
// character at a time, which takes 32 times its size and lets one body fill the heap.
import { isInteger, isSafeNumber } from "lossless-json";
import { longNumbers } from "./json-spans";

// Long numbers are swapped for stand-ins of 16 digits that end in 1, which no shorter number can equal.
const FIRST_STAND_IN = 1e15 + 1;
const isStandIn = (value: number): boolean => value >= FIRST_STAND_IN && value < 2e15 && value % 10 === 1;

/** A number that cannot be held exactly becomes NaN, which every schema rejects. */
function exactNumber(text: string): number | bigint {
  const rounded: number = JSON.parse(text);
  if (text.length > 40) return NaN;
  if (isInteger(text)) return Number.isSafeInteger(rounded) ? rounded : BigInt(text);
  return Number.isInteger(rounded) && !isSafeNumber(text) ? NaN : rounded;
}

function restore(value: unknown, numbers: (number | bigint)[]): unknown {
  if (typeof value === "number") return isStandIn(value) ? numbers[(value - FIRST_STAND_IN) / 10] : value;
  if (typeof value !== "object" || value === null) return value;
  const members = value as Record<string | number, unknown>;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value))
    members[key] = restore(members[key], numbers);
  return value;
}

/** Gives a bigint for each integer that a double would round. Throws a SyntaxError where the bytes are not JSON. */
export function parseExactly(bytes: Buffer): unknown {
  const numbers: (number | bigint)[] = [];
  const swapped = Buffer.from(bytes);
  for (const [start, end] of longNumbers(bytes)) {
    swapped.write(String(FIRST_STAND_IN + 10 * numbers.length).padEnd(end - start), start, "latin1");
    numbers.push(exactNumber(bytes.toString("latin1", start, end)));
  }
  return restore(JSON.parse(swapped.toString()), numbers);
}
