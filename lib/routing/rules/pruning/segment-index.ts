import { DEFAULT_INTERVAL, normalise, type Windows } from "./interval";
import { type Segment, SortedSegments } from "./sorted-segments";

/** A change to the layers below: `removed` holds the very segments that it takes away or replaces. */
type Layer<S extends Segment> = { added: SortedSegments<S>; removed: SortedSegments<S> };

/** Each layer is kept this many times larger than the one above it, so there are only a few. */
const LAYER_RATIO = 4;

function layerOf<S extends Segment>(added: readonly S[], removed: readonly S[]): Layer<S> {
  return { added: new SortedSegments(added), removed: new SortedSegments(removed) };
}

function sizeOf({ added, removed }: Layer<Segment>): number {
  return added.all.length + removed.all.length;
}

function merge<S extends Segment>(lower: Layer<S>, upper: Layer<S>): Layer<S> {
  return layerOf(
    lower.added.all.filter(({ name }) => !upper.removed.get(name)).concat(upper.added.all),
    lower.removed.all.concat(upper.removed.all.filter(({ name }) => !lower.added.get(name))),
  );
}

/** One version of a table's segments. It never changes; a later version shares most of its memory. */
export class SegmentIndex<S extends Segment = Segment> {
  readonly size: number;

  private constructor(private readonly layers: readonly Layer<S>[]) {
    this.size = layers.reduce((size, { added, removed }) => size + added.all.length - removed.all.length, 0);
  }

  /** Names must be distinct, and intervals as `segmentInterval` gives them. */
  static of<S extends Segment>(segments: Iterable<S>): SegmentIndex<S> {
    return new SegmentIndex([layerOf(Array.from(segments), [])]);
  }

  /** The next version, at a cost that follows the size of the change. A name in both lists stays. */
  with(upserts: readonly S[], removedNames: readonly string[]): SegmentIndex<S> {
    const added = new Map(upserts.map((segment) => [segment.name, segment]));
    const removed = [...new Set([...added.keys(), ...removedNames])].flatMap((name) => this.get(name) ?? []);
    if (added.size + removed.length === 0) return this;
    let top = layerOf([...added.values()], removed);
    let kept = this.layers.length;
    while (kept > 0 && sizeOf(top) * LAYER_RATIO >= sizeOf(this.layers[kept - 1]))
      top = merge(this.layers[--kept], top);
    return new SegmentIndex([...this.layers.slice(0, kept), top]);
  }

  get(name: string): S | undefined {
    const layer = this.layers.findLast(({ added, removed }) => added.get(name) ?? removed.get(name));
    return layer?.added.get(name);
  }

  /** How many segments overlap any of the windows, without visiting them. */
  count(windows: Windows): number {
    if (windows === null) return this.size;
    const sorted = normalise(windows);
    return this.layers.reduce((count, { added, removed }) => count + added.count(sorted) - removed.count(sorted), 0);
  }

  /** The segments that overlap any of the windows, in no promised order. */
  list(windows: Windows, limit = Infinity): S[] {
    const sorted = normalise(windows ?? [DEFAULT_INTERVAL]);
    if (this.layers.length === 1) return this.layers[0].added.list(sorted, limit);
    const removals = this.layers.map(({ removed }) => removed.count(sorted));
    const enough = removals.reduce((sum, count) => sum + count, limit);
    let found: S[] = [];
    this.layers.forEach(({ added, removed }, level) => {
      if (removals[level] > 0) found = found.filter(({ name }) => !removed.get(name));
      found = found.concat(added.list(sorted, enough));
    });
    return found.length > limit ? found.slice(0, limit) : found;
  }
}
