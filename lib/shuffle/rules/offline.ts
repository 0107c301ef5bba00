import type { ShuffleRecord } from "../records";
import type { Admission } from "./admit";
import { entryOf, keyText } from "./entry";
import { receive } from "./judge";
import { MemoryArchive } from "./memory-archive";
import { newState, Shuffle, shownLife, statusOf } from "./shuffle";
import { listFindings } from "./summary";
import type { Status } from "./verdicts";

export type OfflineVerdict = { shuffle: Shuffle; status: Status } & ReturnType<typeof listFindings>;

/** Judges records with no database, by the same rules as the server. */
export class OfflineJudge {
  readonly archive = new MemoryArchive();
  private readonly shuffles = new Map<string, Shuffle>();

  take(records: ShuffleRecord[]): Promise<Admission[]> {
    const items = records.map((record) => {
      const { cluster, appId, shuffleId, time } = record;
      const key = keyText(record);
      if (!this.shuffles.has(key)) this.shuffles.set(key, new Shuffle({ cluster, appId, shuffleId }, newState(time)));
      return { shuffle: this.shuffles.get(key)!, entry: entryOf(record) };
    });
    return receive(this.archive, items);
  }

  verdicts(findingLimit: number): OfflineVerdict[] {
    return [...this.shuffles.values()].map((shuffle) => {
      const life = shuffle.lives.find(({ state }) => state === shownLife(shuffle.derived))!;
      const blocks = [...life.blocks].map(([block, { flags }]) => ({ block, flags })).sort((a, b) => a.block - b.block);
      const findings = listFindings(shuffle.derived, [...shuffle.faults.values()], blocks, findingLimit);
      return { shuffle, status: statusOf(shuffle), ...findings };
    });
  }
}
