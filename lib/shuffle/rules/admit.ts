import type { Report } from "../records";
import type { Archive } from "./archive";
import { bytesOfWords } from "./cells";
import type { Entry, Item, Shuffle } from "./shuffle";

export type Admission = "accepted" | "duplicate" | { pointer: string; detail: string };

/** The position of a new record that has no `seq`, until it is admitted. */
export const UNPLACED = -(2 ** 31);

/** Log lines and counts stand outside the order of Celeborn's calls. */
export function isNote({ type }: Report): boolean {
  return type === "shuffle.logged" || type === "shuffle.progress";
}

/** With `startOf`, two numbers that equal records share and few others do. Stored records are indexed by them. */
export function slotOf(report: Report): number {
  if (report.type === "shuffle.mapper") return report.mapId;
  if (report.type === "shuffle.reader" || report.type === "shuffle.logged") return report.partitionId ?? -1;
  return report.type === "shuffle.progress" ? report.records : 0;
}

export function startOf(report: Report): number {
  return report.type === "shuffle.reader" || report.type === "shuffle.logged" ? report.startMapIndex : 0;
}

/** Decides which records are new, and gives each of those its position. */
export async function admit(archive: Archive, items: Item[]): Promise<Admission[]> {
  const doubtful = items.filter(mayBeStored);
  const twins = await archive.twins(doubtful);
  const stored = new Map(doubtful.map((item, index) => [item, twins[index]]));
  const admitted = new Map<Shuffle, Map<number | string, Entry[]>>();

  return items.map((item) => {
    const { shuffle, entry } = item;
    const hasSeq = entry.position !== UNPLACED;
    if (!isNote(entry.report) && shuffle.arrivals.sequenced === !hasSeq) {
      const detail = hasSeq
        ? "must be left out, since this shuffle's earlier records have none"
        : "is required, since this shuffle's earlier records have one";
      return { pointer: "#/seq", detail };
    }
    if (!admitted.has(shuffle)) admitted.set(shuffle, new Map());
    const ofShuffle = admitted.get(shuffle)!;
    const key = hasSeq ? entry.position : JSON.stringify(entry.report);
    const earlier = ofShuffle.get(key) ?? stored.get(item);
    if (earlier?.some((other) => isSame(other, entry))) return "duplicate";
    if (hasSeq && earlier?.length) {
      return { pointer: "#/seq", detail: `${entry.position} is taken by a different record, which stays` };
    }
    // It was applied once, and retention has removed it since.
    if (hasSeq && entry.position < shuffle.derived.nextSeq) return "duplicate";
    ofShuffle.set(key, earlier ? [...earlier, entry] : [entry]);
    place(item);
    return "accepted";
  });
}

function mayBeStored({ shuffle: { arrivals }, entry }: Item): boolean {
  if (isNote(entry.report)) return arrivals.notes > 0;
  return entry.position === UNPLACED ? arrivals.sequenced === false : entry.position < arrivals.end;
}

function fieldsOf({ report }: Entry): string {
  const given = Object.entries(report).filter(([, value]) => value !== undefined);
  return JSON.stringify(given.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Where retention has removed a mapper's cells, its other fields decide. */
function isSame(stored: Entry, entry: Entry): boolean {
  if (fieldsOf(stored) !== fieldsOf(entry)) return false;
  return !stored.cells || Buffer.compare(bytesOfWords(stored.cells.words), bytesOfWords(entry.cells!.words)) === 0;
}

function place({ shuffle: { arrivals }, entry }: Item): void {
  arrivals.firstTime = Math.min(arrivals.firstTime, entry.time);
  arrivals.lastTime = Math.max(arrivals.lastTime, entry.time);
  if (isNote(entry.report)) {
    entry.position = -++arrivals.notes;
    return;
  }
  arrivals.sequenced = entry.position !== UNPLACED;
  if (!arrivals.sequenced) entry.position = arrivals.end;
  if (entry.report.type === "shuffle.reader")
    arrivals.firstRead = Math.min(arrivals.firstRead ?? Infinity, entry.position);
  arrivals.received++;
  arrivals.end = Math.max(arrivals.end, entry.position + 1);
}
