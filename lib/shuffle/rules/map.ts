import { MAX_COUNT } from "../limits";
import type { MapperReport, ReaderReport } from "../records";
import { cellCount, type Cells, sliceCells, totalOfCells } from "./cells";
import { cover } from "./intervals";
import { type Coverage, plus } from "./life";
import { Flag } from "./partition-flags";
import { totalRead } from "./reduce";
import type { Shuffle } from "./shuffle";
import { equal } from "./total";
import type { Judgement, MapperOutcome, Reason } from "./verdicts";

// Celeborn's rules for partition type MAP, which Flink uses.

export function applyMapMapper(
  { life, derived }: Shuffle,
  report: MapperReport,
  cells: Cells,
  position: number,
): Judgement<MapperOutcome> {
  const { mapId, partitionId, numPartitions: length } = report;
  life.state.numMappers ??= report.numMappers;
  // The detail's presence shows that this map partition has reported, even if nothing is recorded for it.
  const detail = life.changeDetail(partitionId);
  const fits = report.checksums === length && report.byteCounts === length;
  if (!derived.checkEnabled || !fits || report.won === false) return { result: "not_recorded" };

  const result = detail.output ? "replaced" : "accepted";
  const nothing = (): Coverage => ({ intervals: [], bytes: "0" });
  detail.output = { position, mapId, length, matched: nothing(), reported: nothing() };
  life.replaceWritten(partitionId, totalOfCells(cells));
  life.state.hasOutput = true;
  life.state.numPartitions = Math.max(life.state.numPartitions ?? 0, Math.min(partitionId + 1, MAX_COUNT));

  const earlier = life.holderOf(mapId);
  if (earlier !== null && earlier !== partitionId) life.mark(earlier, Flag.superseded);
  life.setHolder(mapId, partitionId);
  return { result, kept: length };
}

/** `cellsOf` gives the read's subpartitions from the report at a position, or null if retention removed them. */
export function applyMapReader(
  { life, derived }: Shuffle,
  report: ReaderReport,
  cellsOf: (position: number) => Cells | null,
): Judgement<Reason> {
  const { partitionId, startMapIndex: start, endMapIndex: end } = report;
  if (!derived.checkEnabled) return { result: "check_disabled" };
  if (life.state.expired || !life.state.hasOutput) return { result: "no_shuffle_metadata" };
  const output = life.details.get(partitionId)?.output;
  if (!output) return { result: "no_map_partition_metadata" };
  if (start < 0 || end >= output.length || start > end) return { result: "subpartition_range_invalid" };
  const cells = cellsOf(output.position);
  if (!cells) return { result: "evidence_removed" };

  const written = totalOfCells(cells);
  const read = totalRead(report);
  const isMatch = equal(written, read);
  const { bytes } = life.writtenTo(partitionId);
  life.changeDetail(partitionId);
  life.mark(partitionId, Flag.begun);
  if (extend(output.reported, start, cells) === bytes) life.mark(partitionId, Flag.reported);
  if (isMatch && extend(output.matched, start, cells) === bytes) life.mark(partitionId, Flag.verified);
  return { result: isMatch ? "map_match" : "map_mismatch", written, read };
}

/** Adds subpartitions from `start` on to a coverage, and gives the bytes that it then covers. */
function extend(coverage: Coverage, start: number, cells: Cells): bigint {
  const { union, gained } = cover(coverage.intervals, [start, start + cellCount(cells)]);
  coverage.intervals = union;
  for (const [from, to] of gained) {
    coverage.bytes = plus(coverage.bytes, totalOfCells(sliceCells(cells, from - start, to - from)).bytes);
  }
  return BigInt.asIntN(64, BigInt(coverage.bytes));
}
