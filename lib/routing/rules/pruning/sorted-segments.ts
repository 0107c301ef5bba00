import type { Interval } from "./interval";

export type Segment = { readonly name: string; readonly interval: Interval };

/** Positions of non-negative keys in ascending order, by radix sort: a comparator on bigints is ten times slower. */
function sortedPositions(keys: BigInt64Array): Uint32Array {
  const digits = keys.length < 10_000 ? new Uint8Array(keys.buffer) : new Uint16Array(keys.buffer);
  const digitsPerKey = 8 / digits.BYTES_PER_ELEMENT;
  const starts = new Uint32Array(256 ** digits.BYTES_PER_ELEMENT + 1);
  let order = new Uint32Array(keys.length);
  let next = new Uint32Array(keys.length);
  for (let i = 0; i < order.length; i++) order[i] = i;
  for (let place = 0; place < digitsPerKey; place++) {
    starts.fill(0);
    for (let i = place; i < digits.length; i += digitsPerKey) starts[digits[i] + 1]++;
    if (starts[digits[place] + 1] === keys.length) continue;
    for (let digit = 1; digit < starts.length; digit++) starts[digit] += starts[digit - 1];
    for (let i = 0; i < order.length; i++) next[starts[digits[order[i] * digitsPerKey + place]]++] = order[i];
    [order, next] = [next, order];
  }
  return order;
}

/** Moves each key as two 32-bit words, so that no bigint is made for it. */
function reorder(keys: BigInt64Array, order: Uint32Array, into = new BigInt64Array(keys.length)): BigInt64Array {
  const [from, to] = [wordsOf(keys), wordsOf(into)];
  for (let i = 0; i < order.length; i++) {
    to[2 * i] = from[2 * order[i]];
    to[2 * i + 1] = from[2 * order[i] + 1];
  }
  return into;
}

function wordsOf({ buffer, byteOffset, length }: BigInt64Array): Int32Array {
  return new Int32Array(buffer, byteOffset, 2 * length);
}

/** Given its leaves in the second half, makes each parent the later of its children. */
function fillParents(tree: BigInt64Array): void {
  const words = wordsOf(tree);
  for (let node = (tree.length >> 1) - 1; node > 0; node--) {
    const left = 4 * node;
    const lead = words[left + 1] - words[left + 3] || (words[left] >>> 0) - (words[left + 2] >>> 0);
    const later = lead > 0 ? left : left + 2;
    words[2 * node] = words[later];
    words[2 * node + 1] = words[later + 1];
  }
}

/** How many of the sorted keys are at most `limit`. */
function countUpTo(keys: BigInt64Array, limit: bigint): number {
  let [low, high] = [0, keys.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keys[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A fixed set of segments in order of their start. Its methods take sorted windows that do not overlap. */
export class SortedSegments<S extends Segment> {
  readonly all: readonly S[];
  private readonly starts: BigInt64Array;
  private readonly sortedEnds: BigInt64Array;
  /** A binary heap layout over `all`: the leaves are the segments' ends, and each parent is the later of its children. */
  private readonly latestEnds: BigInt64Array;
  private names?: Map<string, S>;

  constructor(segments: readonly S[]) {
    const starts = new BigInt64Array(segments.length);
    const ends = new BigInt64Array(segments.length);
    for (let i = 0; i < segments.length; i++) {
      starts[i] = segments[i].interval.min;
      ends[i] = segments[i].interval.max;
    }
    const order = sortedPositions(starts);
    const all = segments.slice();
    for (let i = 0; i < order.length; i++) all[i] = segments[order[i]];
    this.all = all;
    this.starts = reorder(starts, order);

    const leaves = 2 ** Math.ceil(Math.log2(segments.length || 1));
    const tree = new BigInt64Array(2 * leaves);
    reorder(ends, order, tree.subarray(leaves));
    // Once in order of their starts the ends are nearly sorted, so sorting them reads memory almost in order.
    ends.set(tree.subarray(leaves, leaves + ends.length));
    this.sortedEnds = reorder(ends, sortedPositions(ends));
    fillParents(tree);
    this.latestEnds = tree;
  }

  get(name: string): S | undefined {
    if (!this.names) {
      this.names = new Map();
      for (const segment of this.all) this.names.set(segment.name, segment);
    }
    return this.names.get(name);
  }

  count(windows: readonly Interval[]): number {
    if (windows.length === 0) return 0;
    let counted = countUpTo(this.starts, windows[0].max);
    let total = counted - countUpTo(this.sortedEnds, windows[0].min - 1n);
    for (let i = 1; i < windows.length; i++) {
      const { earlier, from, to } = this.find(windows[i], counted);
      total += earlier.length + to - from;
      counted = to;
    }
    return total;
  }

  list(windows: readonly Interval[], limit: number): S[] {
    let found: S[] = [];
    let listed = 0;
    for (const window of windows) {
      const { earlier, from, to } = this.find(window, listed);
      const part = earlier.concat(this.all.slice(from, Math.min(to, from + limit)));
      // Copying in bulk is much faster than pushing, but only while the copy is mostly new.
      if (part.length > found.length) found = found.length === 0 ? part : found.concat(part);
      else for (const segment of part) found.push(segment);
      if (found.length >= limit) return found.slice(0, limit);
      listed = to;
    }
    return found;
  }

  /** Leaving out the first `skipped` segments: those that reach into the window, and the span of those that start in it. */
  private find({ min, max }: Interval, skipped: number): { earlier: S[]; from: number; to: number } {
    const from = countUpTo(this.starts, min - 1n);
    const earlier: S[] = [];
    const { latestEnds: tree, all } = this;
    const leaves = tree.length >> 1;
    // Steps right from the first leaf, over each subtree that ends too early and down into each that does not.
    for (let node = leaves + skipped, width = 1, position = skipped; position < from;) {
      if (tree[node] >= min) {
        if (width > 1) {
          node *= 2;
          width >>= 1;
          continue;
        }
        earlier.push(all[position]);
      }
      position += width;
      for (node++; node % 2 === 0; width *= 2) node >>= 1;
    }
    return { earlier, from, to: countUpTo(this.starts, max) };
  }
}
