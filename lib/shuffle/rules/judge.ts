import { groupBy } from "@/lib/shared/group-by";
import { CELLS_AT_ONCE } from "../limits";
import { type Admission, admit, isNote } from "./admit";
import type { Archive, WaitingRequest } from "./archive";
import { costOf } from "./prepare";
import { allMappersReported, Round } from "./round";
import { runsOf } from "./runs";
import type { Item, Shuffle } from "./shuffle";

/** Takes new records of any shuffles, in any order, and brings every verdict that they bear on up to date. */
export async function receive(archive: Archive, items: Item[]): Promise<Admission[]> {
  const admissions = await admit(archive, items);
  await judge(
    archive,
    items.filter((_, index) => admissions[index] === "accepted"),
  );
  return admissions;
}

/** Applies records that have a position, and then the waiting ones that they set free. */
export async function judge(archive: Archive, items: Item[]): Promise<void> {
  const groups = groupBy(items, (item) => item.shuffle);
  const seqBefore = new Map([...groups.keys()].map((shuffle) => [shuffle, shuffle.derived.nextSeq]));
  await applyInOrder(archive, groups);

  let requests = [...groups].flatMap(([shuffle, ofShuffle]) => freedBy(shuffle, ofShuffle, seqBefore.get(shuffle)!));
  while (requests.length > 0) {
    const freed = groupBy(await archive.waiting(requests), (item) => item.shuffle);
    if (freed.size === 0) return;
    await applyInOrder(archive, freed);
    requests = requests.flatMap((request) => {
      const { shuffle } = request;
      const from = (freed.get(shuffle)?.at(-1)?.entry.position ?? request.from - 1) + 1;
      return shuffle.derived.waiting > 0 ? [{ ...request, from }] : [];
    });
  }
}

function freedBy(shuffle: Shuffle, items: Item[], seqBefore: number): WaitingRequest[] {
  const { arrivals, derived } = shuffle;
  if (derived.waiting === 0) return [];
  if (arrivals.sequenced)
    return derived.nextSeq > seqBefore ? [{ shuffle, from: derived.nextSeq, partitionIds: null }] : [];
  if (derived.partitionType !== "MAP")
    return allMappersReported(shuffle) ? [{ shuffle, from: 0, partitionIds: null }] : [];
  const partitionIds = items.flatMap(({ entry: { report } }) =>
    report.type === "shuffle.mapper" ? report.partitionId : [],
  );
  return partitionIds.length > 0 ? [{ shuffle, from: 0, partitionIds }] : [];
}

async function applyInOrder(archive: Archive, groups: Map<Shuffle, Item[]>): Promise<void> {
  const due: Item[] = [];
  const behindGap: Item[] = [];
  for (const [{ arrivals, derived }, items] of groups) {
    if (arrivals.sequenced) items.sort((a, b) => a.entry.position - b.entry.position);
    for (const item of items) {
      const isNumbered = arrivals.sequenced && !isNote(item.entry.report);
      if (isNumbered && item.entry.position !== derived.nextSeq) behindGap.push(item);
      else due.push(item);
      if (isNumbered && item.entry.position === derived.nextSeq) derived.nextSeq++;
    }
  }
  const runs = [...runsOf(due, costOf, CELLS_AT_ONCE)];
  const last = runs.pop() ?? [];
  for (const run of runs) await new Round(archive).run(run, []);
  await new Round(archive).run(last, behindGap);
}
