import type { MapperReport, ReaderReport } from "../records";
import { cellAt, type Cells } from "./cells";
import type { Life, Part } from "./life";
import { Flag } from "./partition-flags";
import type { Derived, Shuffle } from "./shuffle";
import { add, equal, fromText, NOTHING, toText, type Total } from "./total";
import { type Judgement, type MapperOutcome, type Reason, WHOLE } from "./verdicts";

// Celeborn's rules for partition type REDUCE, which Spark uses, step for step and with their quirks.

export function totalRead(report: ReaderReport): Total {
  return { crc32: report.crc32, bytes: BigInt(report.bytesWritten) };
}

export function readKindOf(derived: Derived, start: number, end: number): "whole" | "chunk" | "range" {
  if (end === WHOLE) return "whole";
  return derived.chunkReads && start > end ? "chunk" : "range";
}

export function applyReduceMapper(shuffle: Shuffle, report: MapperReport, cells: Cells): Judgement<MapperOutcome> {
  const { life } = shuffle;
  const numMappers = (life.state.numMappers ??= report.numMappers);
  const numPartitions = (life.state.numPartitions ??= report.numPartitions);
  if (report.mapId < 0 || report.mapId >= numMappers) return { result: "threw" };
  if (report.won === false || life.holderOf(report.mapId) !== null) return { result: "ignored" };
  // Celeborn marks a free place with a negative attempt, so such an attempt is counted and leaves the place free.
  if (report.attemptId >= 0) life.setHolder(report.mapId, report.attemptId);
  if (!shuffle.derived.checkEnabled) return { result: "accepted", kept: 0 };

  const usable = cellsBeforeThrow(report, cells, numPartitions);
  const kept = Math.min(usable, numPartitions);
  life.fold(cells, kept);
  if (usable === report.numPartitions) return { result: "accepted", kept };
  life.state.hasUnknownOutput = true;
  return { result: "threw", kept };
}

/** Celeborn reads a cell's checksum, and its partition's total, only where the byte count is not zero. */
function cellsBeforeThrow(report: MapperReport, cells: Cells, numPartitions: number): number {
  const end = Math.min(report.numPartitions, report.byteCounts);
  let index = Math.min(end, report.checksums, numPartitions);
  while (index < end && cellAt(cells, index).bytes === 0n) index++;
  return index;
}

export function applyReduceReader({ life, derived }: Shuffle, report: ReaderReport): Judgement<Reason> {
  const { partitionId, startMapIndex, endMapIndex } = report;
  const { expired, numMappers, numPartitions } = life.state;
  if (expired || numMappers === null || !derived.checkEnabled) return { result: "unknown_shuffle" };
  if (partitionId < 0 || partitionId >= (numPartitions ?? Infinity)) return { result: "partition_out_of_range" };

  const part = { start: startMapIndex, end: endMapIndex, total: totalRead(report) };
  switch (readKindOf(derived, startMapIndex, endMapIndex)) {
    case "whole":
      return compare(life, partitionId, part.total, "whole_match", "whole_mismatch");
    case "chunk":
      return readChunk(life, partitionId, part);
    case "range":
      return readRange(life, partitionId, part, numMappers);
  }
}

function compare(life: Life, partitionId: number, read: Total, match: Reason, mismatch: Reason): Judgement<Reason> {
  const written = life.writtenTo(partitionId);
  const isMatch = equal(written, read);
  life.mark(partitionId, isMatch ? Flag.reported | Flag.verified : Flag.reported);
  return { result: isMatch ? match : mismatch, written, read };
}

function judgeParts(life: Life, partitionId: number, read: Total, isComplete: boolean): Judgement<Reason> {
  if (isComplete) return compare(life, partitionId, read, "parts_match", "parts_mismatch");
  const written = life.writtenTo(partitionId);
  life.mark(partitionId, read.bytes >= written.bytes ? Flag.begun | Flag.reported : Flag.begun);
  return { result: "waiting_for_parts", written, read };
}

/** A chunk's `start` is the number of chunks, and its `end` is its own index. */
function readChunk(life: Life, partitionId: number, chunk: Part): Judgement<Reason> {
  if (chunk.end < 0) return { result: "chunk_index_negative" };
  const tally = (life.changeDetail(partitionId).chunks ??= { count: chunk.start, seen: 0, total: toText(NOTHING) });
  if (tally.count !== chunk.start) return { result: "chunk_count_changed" };
  const earlier = life.chunks.get(partitionId)?.get(chunk.end);
  if (earlier && !equal(earlier.total, chunk.total)) return { result: "chunk_conflict" };
  if (!earlier) {
    rememberChunk(life, partitionId, chunk);
    tally.seen++;
    tally.total = toText(add(fromText(tally.total), chunk.total));
  }
  const judgement = judgeParts(life, partitionId, fromText(tally.total), tally.seen === tally.count);
  return earlier ? judgement : { ...judgement, kept: 1 };
}

function readRange(life: Life, partitionId: number, range: Part, numMappers: number): Judgement<Reason> {
  if (range.start >= range.end) return { result: "range_invalid" };
  // Stored ranges never overlap, so only the last one that starts before this one ends can touch it.
  const stored = life.ranges.get(partitionId) ?? [];
  const nearest = stored[countStartingBefore(stored, range.end) - 1];
  const isRepeat = nearest?.start === range.start && nearest.end === range.end;
  if (isRepeat && !equal(nearest.total, range.total)) return { result: "range_conflict" };
  if (!isRepeat && nearest && nearest.end > range.start) return { result: "range_overlap" };

  const tally = (life.changeDetail(partitionId).ranges ??= { width: 0, total: toText(NOTHING) });
  if (!isRepeat) {
    rememberRange(life, partitionId, range);
    tally.width = (tally.width + range.end - range.start) | 0;
    tally.total = toText(add(fromText(tally.total), range.total));
  }
  const judgement: Judgement<Reason> =
    tally.width > numMappers
      ? { result: "ranges_exceed_mappers" }
      : judgeParts(life, partitionId, fromText(tally.total), tally.width === numMappers);
  return isRepeat ? judgement : { ...judgement, kept: 1 };
}

export function rememberChunk(life: Life, partitionId: number, chunk: Part): void {
  life.chunks.set(partitionId, (life.chunks.get(partitionId) ?? new Map<number, Part>()).set(chunk.end, chunk));
}

export function rememberRange(life: Life, partitionId: number, range: Part): void {
  const stored = life.ranges.get(partitionId) ?? [];
  const place = countStartingBefore(stored, range.start);
  if (stored[place]?.start !== range.start) stored.splice(place, 0, range);
  life.ranges.set(partitionId, stored);
}

function countStartingBefore(ranges: Part[], index: number): number {
  let low = 0;
  let high = ranges.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ranges[middle].start < index) low = middle + 1;
    else high = middle;
  }
  return low;
}
