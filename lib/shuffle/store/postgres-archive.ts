import type { Sql } from "@/lib/db/sql";
import type { Work } from "@/lib/work";
import type { ReaderReport } from "../records";
import type { Archive, Need, Slice, SliceRequest, WaitingRequest } from "../rules/archive";
import { type Fault, faultKey } from "../rules/fault";
import type { Life } from "../rules/life";
import { rememberChunk, rememberRange, totalRead } from "../rules/reduce";
import type { Entry, Item, Shuffle } from "../rules/shuffle";
import { parseFault, upsertFaults } from "./fault-rows";
import { loadAllBlocks, loadBlocks, loadDetails, type StoredLife, writeLives } from "./life-rows";
import { findNearestParts, findSlices, findTwins, findWaiting } from "./lookups";
import { insertRecords, type Placed, updateJudgements } from "./record-rows";
import type { LockedShuffle } from "./shuffle-rows";
import { table, together } from "./sql";
import { countFault } from "./totals";

/** How many of a shuffle's damaged reads a late losing attempt is tried against. */
const FAULTS_RECONSIDERED = 100;

/** Writes are gathered, and sent only before a question that could depend on them, or at the end. */
export class PostgresArchive implements Archive {
  private readonly unsaved = new Map<Entry, Placed>();
  private readonly unsavedFaults = new Map<string, { subjectId: string; fault: Fault }>();
  private readonly fullyLoaded = new Set<Life>();

  constructor(private readonly work: Work) {}

  async twins(items: Item[]): Promise<Entry[][]> {
    return items.length === 0 ? [] : findTwins(this.work.tx, items.map(placed));
  }

  async load(allNeeds: Need[]): Promise<void> {
    const needs = allNeeds.filter(({ shuffle }) => locked(shuffle).hasStoredState);
    const missing = (kind: "blocks" | "details"): (StoredLife & { id: number })[] =>
      needs.flatMap(({ shuffle, [kind]: ids }) =>
        [...ids].flatMap((id) => (shuffle.life[kind].has(id) ? [] : { ...storedLife(shuffle, shuffle.life), id })),
      );
    await loadBlocks(this.work.tx, missing("blocks"));
    await loadDetails(this.work.tx, missing("details"));
    await this.loadParts(needs);
  }

  private async loadParts(needs: Need[]): Promise<void> {
    const parts = needs.flatMap(({ shuffle, parts }) => {
      const { subjectId, life } = storedLife(shuffle, shuffle.life);
      const begun = parts.filter(({ partitionId }) => life.details.has(partitionId));
      return begun.map((part) => ({ ...part, subjectId, life, since: life.state.since }));
    });
    if (parts.length === 0) return;
    const answers = await findNearestParts(this.work.tx, parts);
    parts.forEach(({ life, partitionId, isChunk }, index) => {
      for (const { report } of answers[index] as Entry<ReaderReport>[]) {
        const part = { start: report.startMapIndex, end: report.endMapIndex, total: totalRead(report) };
        (isChunk ? rememberChunk : rememberRange)(life, partitionId, part);
      }
    });
  }

  async loadWritten(shuffle: Shuffle, life: Life): Promise<void> {
    if (!this.fullyLoaded.has(life)) await loadAllBlocks(this.work.tx, storedLife(shuffle, life));
    this.fullyLoaded.add(life);
  }

  async slices(requests: SliceRequest[]): Promise<Slice[][]> {
    if (requests.length === 0) return [];
    if ([...this.unsaved.keys()].some(({ report }) => report.type === "shuffle.mapper")) await this.flush();
    const questions = requests.map(({ shuffle, life, ...slice }) => {
      return { ...slice, subjectId: locked(shuffle).subjectId, since: life.state.since, until: life.until };
    });
    return findSlices(this.work.tx, questions);
  }

  async waiting(requests: WaitingRequest[]): Promise<Item[]> {
    await this.flush();
    const questions = requests.map(({ shuffle, ...rest }) => {
      return { ...rest, subjectId: locked(shuffle).subjectId, isSequenced: shuffle.arrivals.sequenced === true };
    });
    const answers = await findWaiting(this.work.tx, questions);
    return requests.flatMap(({ shuffle }, index) => answers[index].map((entry) => ({ shuffle, entry })));
  }

  async loadFaults(keys: { shuffle: Shuffle; key: string }[]): Promise<void> {
    const wanted = keys.filter(({ shuffle, key }) => locked(shuffle).hasStoredState && !shuffle.faults.has(key));
    if (wanted.length === 0) return;
    const questions = table("q", wanted, {
      "question int": (_, index) => index,
      "subject_id uuid": ({ shuffle }) => locked(shuffle).subjectId,
      "key text": ({ key }) => key,
    });
    const rows = await this.work.tx.$queryRaw<{ question: number; body: string }[]>`
      SELECT question, body FROM ${questions},
        LATERAL (SELECT body FROM shuffle_faults WHERE subject_id = q.subject_id AND key = q.key OFFSET 0) f`;
    for (const row of rows) wanted[row.question].shuffle.faults.set(wanted[row.question].key, parseFault(row));
  }

  async damagedFaults(shuffle: Shuffle): Promise<Fault[]> {
    await this.flush();
    const where = { subjectId: locked(shuffle).subjectId, kind: "damaged" };
    const rows = await this.work.tx.shuffleFault.findMany({
      where,
      orderBy: { key: "asc" },
      take: FAULTS_RECONSIDERED,
    });
    const faults = rows.map(parseFault);
    for (const fault of faults) shuffle.faults.set(faultKey(fault), fault);
    return faults;
  }

  keep(item: Item): void {
    const { report } = item.entry;
    this.unsaved.set(item.entry, placed(item));
    locked(item.shuffle).isChanged = true;
    if (report.type === "shuffle.reader" || report.type === "shuffle.logged") {
      locked(item.shuffle).partitionsRead.add(report.partitionId ?? -1);
    }
  }

  keepFault(shuffle: Shuffle, fault: Fault, before: Fault | undefined): void {
    const { subjectId } = locked(shuffle);
    this.unsavedFaults.set(`${subjectId} ${faultKey(fault)}`, { subjectId, fault });
    locked(shuffle).hasNewFaults = true;
    if (before) countFault(this.work, shuffle.key.cluster, before, -1);
    countFault(this.work, shuffle.key.cluster, fault, 1);
  }

  /** The statements that store all that is still unsaved about these shuffles. */
  finalWrites(shuffles: LockedShuffle[]): Sql[] {
    const lives = shuffles.flatMap((shuffle) => shuffle.lives.map((life) => storedLife(shuffle, life)));
    return [...this.takeWrites(), ...writeLives(lives)];
  }

  async flush(): Promise<void> {
    const writes = this.takeWrites();
    if (writes.length > 0) await together(this.work.tx, writes);
  }

  private takeWrites(): Sql[] {
    const records = [...this.unsaved.values()];
    const fresh = records.filter(({ entry }) => !entry.isStored);
    const judgedAgain = records.filter(({ entry }) => entry.isStored);
    const faults = [...this.unsavedFaults.values()];
    for (const { entry } of fresh) entry.isStored = true;
    this.unsaved.clear();
    this.unsavedFaults.clear();
    return [
      ...(fresh.length > 0 ? [insertRecords(fresh)] : []),
      ...(judgedAgain.length > 0 ? [updateJudgements(judgedAgain)] : []),
      ...(faults.length > 0 ? [upsertFaults(faults)] : []),
    ];
  }
}

/** The judge hands back only the shuffles that the store gave it. */
function locked(shuffle: Shuffle): LockedShuffle {
  return shuffle as LockedShuffle;
}

function placed({ shuffle, entry }: Item): Placed {
  return { subjectId: locked(shuffle).subjectId, entry };
}

function storedLife(shuffle: Shuffle, life: Life): StoredLife {
  return { subjectId: locked(shuffle).subjectId, life };
}
