/** A source of numbers from 0 up to 1. */
export type Random = () => number;

/** Gives the same numbers for the same seed: a counter put through an integer hash. */
export function seededRandom(seed: number): Random {
  let counter = seed;
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    const mixed = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    const stirred = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((stirred ^ (stirred >>> 16)) >>> 0) / 2 ** 32;
  };
}
