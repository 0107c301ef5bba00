import { groupBy } from "@/lib/shared/group-by";
import { CELLS_AT_ONCE, MAX_SEARCHED } from "../limits";
import { ALL_MAPPERS, type Archive } from "./archive";
import { BLOCK_SIZE, blockOf, offsetOf } from "./block";
import { cellAt, cellCount, totalOfCells, WIDE } from "./cells";
import { type Column, columnsOf, existingMappers, ROW_COST, wasCounted } from "./columns";
import { type Circumstances, explain, type Share } from "./explain";
import type { Cause } from "./findings";
import type { Interval } from "./intervals";
import { Life, newLifeState } from "./life";
import type { Shuffle } from "./shuffle";
import { add, equal, NOTHING, subtract, type Total } from "./total";
import { WHOLE } from "./verdicts";

/** A read that differs from what was written. `diagnose` fills in its cause. */
export type Damage = {
  shuffle: Shuffle;
  life: Life;
  position: number;
  partitionId: number;
  start: number;
  end: number;
  written: Total;
  read: Total;
  cause?: Cause;
  wasSearched?: boolean;
};

const NO_CLUES = {
  shares: [],
  idField: "mapIds",
  substitutions: [],
  otherPartitionId: null,
} satisfies Partial<Circumstances>;

export function explainByTotals(written: Total, read: Total): Cause {
  return explain({ ...NO_CLUES, written, read });
}

export async function diagnose(archive: Archive, damages: Damage[]): Promise<void> {
  for (const [shuffle, ofShuffle] of groupBy(damages, (damage) => damage.shuffle)) {
    const retries = [...groupBy(ofShuffle, identityOf).values()];
    const searched = retries.map(([damage]) => damage).filter(spendOnSearch);
    if (shuffle.derived.partitionType === "MAP") await diagnoseMap(archive, searched);
    else await diagnoseReduce(archive, searched);
    for (const same of retries) {
      const { cause, written, read } = same[0];
      const result = { cause: cause ?? explainByTotals(written, read), wasSearched: cause !== undefined };
      for (const damage of same) Object.assign(damage, result);
    }
  }
}

function identityOf({ life, partitionId, start, end, written, read }: Damage): string {
  return [life.state.since, partitionId, start, end, written.crc32, written.bytes, read.crc32, read.bytes].join();
}

function spendOnSearch({ shuffle: { derived }, life, start, end }: Damage): boolean {
  if (derived.searched >= MAX_SEARCHED) return false;
  const [from, to] = existingMappers(life, start, end);
  derived.searched += derived.partitionType === "MAP" ? life.state.mappersReported * (end - start + 1) : to - from;
  return true;
}

async function diagnoseReduce(archive: Archive, damages: Damage[]): Promise<void> {
  const reads = damages.map((damage) => ({
    ...damage,
    damage,
    mapIds: existingMappers(damage.life, damage.start, damage.end),
  }));
  const wholeTotals = new Map<Life, PartitionFinder>();
  for (const life of new Set(damages.map((damage) => damage.life))) {
    await archive.loadWritten(damages[0].shuffle, life);
    wholeTotals.set(life, partitionFinder(life));
  }
  let range: { key: string; find: PartitionFinder } | undefined;
  for await (const [{ damage, mapIds }, column] of columnsOf(archive, reads)) {
    const { written, read, life } = damage;
    let otherPartitionId = wholeTotals.get(life)!(damage);
    if (otherPartitionId === null && damage.end !== WHOLE) {
      const key = `${life.state.since}:${mapIds}`;
      if (range?.key !== key) range = { key, find: await rangeFinder(archive, damage, mapIds) };
      otherPartitionId = range.find(damage);
    }
    const substitutions = substitutionsIn(column, written);
    damage.cause = explain({
      written,
      read,
      shares: column.shares,
      idField: "mapIds",
      substitutions,
      otherPartitionId,
    });
  }
}

function substitutionsIn({ shares, losers }: Column, written: Total): Circumstances["substitutions"] {
  const winners = new Map(losers.length > 0 ? shares.map(({ id, total }) => [id, total]) : []);
  return losers.map((loser) => ({
    ...loser,
    total: add(subtract(written, winners.get(loser.mapId) ?? NOTHING), loser.total),
  }));
}

/** Gives the first other partition whose written total is what was read. */
type PartitionFinder = (damage: Damage) => number | null;

function partitionFinder(life: Life): PartitionFinder {
  const ids = [...life.blocks.keys()]
    .sort((a, b) => a - b)
    .flatMap((block) => Array.from({ length: BLOCK_SIZE }, (_, offset) => block * BLOCK_SIZE + offset));
  const byChecksum = groupBy(ids, (id) => life.blocks.get(blockOf(id))!.written.words[offsetOf(id) * WIDE]);
  return ({ read, partitionId }) => {
    if (read.bytes === 0n) return null;
    return byChecksum.get(read.crc32)?.find((id) => id !== partitionId && equal(life.writtenTo(id), read)) ?? null;
  };
}

/** Looks in what the same mappers wrote to other partitions, where their reports are small enough to load whole. */
async function rangeFinder(archive: Archive, damage: Damage, mapIds: Interval): Promise<PartitionFinder> {
  const { shuffle, life } = damage;
  const count = life.state.widest;
  const cost = (mapIds[1] - mapIds[0]) * (count + ROW_COST);
  if (cost > CELLS_AT_ONCE || shuffle.derived.searched >= MAX_SEARCHED) return () => null;
  shuffle.derived.searched += count;
  const [slices] = await archive.slices([{ shuffle, life, mapIds, first: 0, count }]);
  const ofRange = new Life(newLifeState(0));
  for (const slice of slices) {
    if (slice.cells && wasCounted(slice, damage)) ofRange.fold(slice.cells, slice.judgement!.kept!);
  }
  return partitionFinder(ofRange);
}

async function diagnoseMap(archive: Archive, damages: Damage[]): Promise<void> {
  // One consumer reads the same subpartitions of every map partition, so its failures share one fetch.
  for (const group of groupBy(damages, ({ life, start, end }) => `${life.state.since}:${start}:${end}`).values()) {
    const { shuffle, life, start, end } = group[0];
    const count = end - start + 1;
    const canCompareAll = life.state.mappersReported * (count + ROW_COST) <= CELLS_AT_ONCE;
    const fetch = async (mapIds: Interval): Promise<Output[]> => {
      const [slices] = await archive.slices([{ shuffle, life, mapIds, first: start, count }]);
      return slices.flatMap(({ report, cells, judgement }) => {
        if (!cells || cellCount(cells) < count) return [];
        const shares = (): Share[] =>
          Array.from({ length: count }, (_, at) => ({ id: start + at, total: cellAt(cells, at) }));
        return [{ ...report, isRecorded: judgement?.kept !== undefined, total: totalOfCells(cells), shares }];
      });
    };
    const all = canCompareAll ? await fetch(ALL_MAPPERS) : null;
    for (const damage of group) {
      const mapId = life.details.get(damage.partitionId)?.output?.mapId ?? damage.partitionId;
      damage.cause = explainMapRead(damage, all ?? (await fetch([mapId, mapId + 1])));
    }
  }
}

/** The subpartitions of a read, as one attempt of a Flink producer wrote them. */
type Output = {
  mapId: number;
  attemptId: number;
  partitionId: number;
  isRecorded: boolean;
  total: Total;
  shares: () => Share[];
};

function explainMapRead({ partitionId, written, read }: Damage, outputs: Output[]): Cause {
  const own = outputs.findLast((it) => it.isRecorded && it.partitionId === partitionId && equal(it.total, written));
  const fitting = read.bytes === 0n ? [] : outputs.filter((output) => equal(output.total, read));
  return explain({
    written,
    read,
    shares: own?.shares() ?? [],
    idField: "subpartitionIds",
    substitutions: fitting.filter((output) => output.partitionId === partitionId || output.mapId === own?.mapId),
    otherPartitionId: fitting.find((output) => output.isRecorded)?.partitionId ?? null,
  });
}
