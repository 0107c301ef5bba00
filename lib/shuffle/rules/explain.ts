import { groupBy } from "@/lib/shared/group-by";
import { MAX_CANDIDATE_IDS } from "../limits";
import type { Cause } from "./findings";
import { add, equal, NOTHING, subtract, type Total } from "./total";

/** What one mapper (Flink: one subpartition) wrote into the data that was read. */
export type Share = { id: number; total: Total };

/** What a read would total had it taken this losing attempt's output in place of the winner's. */
export type Substitution = { mapId: number; attemptId: number; total: Total };

export type Circumstances = {
  written: Total;
  read: Total;
  /** Ascending by id. */
  shares: Share[];
  idField: "mapIds" | "subpartitionIds";
  substitutions: Substitution[];
  otherPartitionId: number | null;
};

/** Gives the first explanation that fits exactly, or else only the difference. */
export function explain(circumstances: Circumstances): Cause {
  const { written, read, shares, idField, otherPartitionId } = circumstances;
  const losers = circumstances.substitutions.filter(({ total }) => equal(total, read));
  const mapIds = [...new Set(losers.map(({ mapId }) => mapId))].sort((a, b) => a - b);
  if (mapIds.length === 1) return { code: "LOSING_ATTEMPT_READ", mapIds, attemptId: losers[0].attemptId };
  if (mapIds.length > 1) return { code: "LOSING_ATTEMPT_READ", ambiguous: true, candidates: mapIds.map((id) => [id]) };
  if (otherPartitionId !== null) return { code: "WRONG_PARTITION_READ", otherPartitionId };
  if (written.bytes === read.bytes) return { code: "CONTENT_CHANGED" };

  const isShort = read.bytes < written.bytes;
  const difference = isShort ? subtract(written, read) : subtract(read, written);
  const { sets, isCut } = setsTotalling(shares, difference);
  const code = isShort ? "OUTPUT_LOST" : "OUTPUT_DUPLICATED";
  if (sets.length === 1) return { code, [idField]: sets[0] };
  if (sets.length > 1) return { code, ambiguous: true, candidates: sets, ...(isCut && { moreCandidates: true }) };
  const bytes = isShort ? written.bytes - read.bytes : read.bytes - written.bytes;
  return { code: isShort ? "BYTES_MISSING" : "BYTES_EXTRA", bytes: String(bytes) };
}

function setsTotalling(shares: Share[], target: Total): { sets: number[][]; isCut: boolean } {
  const sets: number[][] = [];
  let ids = 0;
  for (const set of fittingSets(shares, target)) {
    if (sets.length >= 2 && ids + set.length > MAX_CANDIDATE_IDS) return { sets, isCut: true };
    sets.push(set);
    ids += set.length;
  }
  return { sets, isCut: false };
}

/** Every one, pair or consecutive run of shares that adds up to the target, in ascending order and in linear time. */
function* fittingSets(allShares: Share[], target: Total): Generator<number[]> {
  const shares = allShares.filter(({ total }) => total.bytes !== 0n);
  const totals = shares.map(({ total }) => total);
  const prefixes = [NOTHING];
  for (const total of totals) prefixes.push(add(prefixes[prefixes.length - 1], total));
  const findShare = indexOf(totals);
  const findPrefix = indexOf(prefixes);

  for (const [first, { id, total }] of shares.entries()) {
    if (equal(total, target)) yield [id];
    const partners = findShare(subtract(target, total)).filter((index) => index > first);
    // A run goes on to the very next share, so it sorts after that pair and before every other.
    if (partners[0] === first + 1) yield [id, shares[partners.shift()!].id];
    for (const end of findPrefix(add(prefixes[first], target))) {
      if (end > first + 2) yield shares.slice(first, end).map((share) => share.id);
    }
    for (const partner of partners) yield [id, shares[partner].id];
  }
}

/** Gives a lookup of the places, ascending, at which a total stands in the list. */
function indexOf(totals: Total[]): (total: Total) => number[] {
  // The byte count is part of the key because a writer may give every cell the same checksum.
  const keyOf = ({ crc32, bytes }: Total): number => crc32 ^ Number(BigInt.asIntN(32, bytes));
  const places = groupBy(totals.keys(), (place) => keyOf(totals[place]));
  return (total) => places.get(keyOf(total))?.filter((place) => equal(totals[place], total)) ?? [];
}
