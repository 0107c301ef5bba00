import type { MapperReport } from "../records";
import { slotOf, startOf, UNPLACED } from "./admit";
import type { Archive, Slice, SliceRequest, WaitingRequest } from "./archive";
import { sliceCells } from "./cells";
import type { Fault } from "./fault";
import type { Entry, Item, Shuffle } from "./shuffle";

type Shelf = { byPosition: Map<number, Entry>; bySlot: Map<string, Entry[]>; mappers: Entry<MapperReport>[] };

function slotKey({ report }: Entry): string {
  return `${report.type}:${slotOf(report)}:${startOf(report)}`;
}

/** Keeps everything in the shuffles themselves, so there is never anything to load. */
export class MemoryArchive implements Archive {
  private readonly shelves = new Map<Shuffle, Shelf>();

  entriesOf(shuffle: Shuffle): Entry[] {
    return [...this.shelfOf(shuffle).byPosition.values()].sort((a, b) => a.position - b.position);
  }

  async twins(items: Item[]): Promise<Entry[][]> {
    return items.map(({ shuffle, entry }) => {
      const { byPosition, bySlot } = this.shelfOf(shuffle);
      if (entry.position === UNPLACED) return bySlot.get(slotKey(entry)) ?? [];
      return byPosition.has(entry.position) ? [byPosition.get(entry.position)!] : [];
    });
  }

  async slices(requests: SliceRequest[]): Promise<Slice[][]> {
    return requests.map(({ shuffle, life, mapIds: [from, to], first, count }) =>
      this.shelfOf(shuffle)
        .mappers.filter(({ report: { mapId }, position, judgement }) => {
          const isInLife = position >= life.state.since && position < (life.until ?? Infinity);
          return mapId >= from && mapId < to && isInLife && judgement?.result !== "waiting";
        })
        .sort((a, b) => a.report.mapId - b.report.mapId || a.position - b.position)
        .map((entry) => ({ ...entry, cells: sliceCells(entry.cells!, first, count) })),
    );
  }

  async waiting(requests: WaitingRequest[]): Promise<Item[]> {
    return requests.flatMap(({ shuffle, from, partitionIds }) => {
      const { byPosition } = this.shelfOf(shuffle);
      const items: Item[] = [];
      for (let position = from; byPosition.has(position); position++) {
        const entry = byPosition.get(position)!;
        const isWanted = partitionIds?.includes(slotOf(entry.report)) ?? true;
        if (entry.judgement?.result === "waiting" && isWanted) items.push({ shuffle, entry });
      }
      return items;
    });
  }

  async damagedFaults(shuffle: Shuffle): Promise<Fault[]> {
    return [...shuffle.faults.values()].filter(({ kind }) => kind === "damaged");
  }

  keep({ shuffle, entry }: Item): void {
    if (entry.isStored) return;
    entry.isStored = true;
    const { byPosition, bySlot, mappers } = this.shelfOf(shuffle);
    byPosition.set(entry.position, entry);
    bySlot.set(slotKey(entry), [...(bySlot.get(slotKey(entry)) ?? []), entry]);
    if (entry.report.type === "shuffle.mapper") mappers.push(entry as Entry<MapperReport>);
  }

  async load(): Promise<void> {}
  async loadWritten(): Promise<void> {}
  async loadFaults(): Promise<void> {}
  keepFault(): void {}

  private shelfOf(shuffle: Shuffle): Shelf {
    if (!this.shelves.has(shuffle))
      this.shelves.set(shuffle, { byPosition: new Map(), bySlot: new Map(), mappers: [] });
    return this.shelves.get(shuffle)!;
  }
}
