import type { ReaderReport, Report, ShuffleRecord } from "../records";
import { UNPLACED } from "./admit";
import { bytesOfWords, cellCount, type Cells, interleave, WIDE } from "./cells";
import type { Entry, ShuffleKey } from "./shuffle";

export function keyText({ cluster, appId, shuffleId }: ShuffleKey): string {
  return `${shuffleId}\0${cluster}\0${appId}`;
}

export function isSameKey(a: ShuffleKey, b: ShuffleKey): boolean {
  return a.shuffleId === b.shuffleId && a.appId === b.appId && a.cluster === b.cluster;
}

/** Reads come by the million, and naming their fields is several times faster than a rest pattern. */
function readerReportOf(record: ReaderReport): ReaderReport {
  const { type, partitionId, startMapIndex, endMapIndex, crc32, bytesWritten, upstream, task, host, worker } = record;
  const report = { type, partitionId, startMapIndex, endMapIndex, crc32, bytesWritten, upstream, task, host, worker };
  return report satisfies Record<keyof ReaderReport, unknown>;
}

/** Parts a record into its shuffle's key, which is dropped, its place, its fields and its arrays. */
export function entryOf(record: ShuffleRecord): Entry {
  if (record.type === "shuffle.reader") {
    const position = record.seq ?? UNPLACED;
    return { position, time: record.time, report: readerReportOf(record), isStored: false, judgement: undefined };
  }
  const { cluster, appId, shuffleId, seq, time, ...fields } = record as ShuffleRecord & { seq?: number };
  const position = seq ?? UNPLACED;
  if (fields.type !== "shuffle.mapper") return { position, time, report: fields as Report, isStored: false };
  const { crc32PerPartition: checksums, bytesWrittenPerPartition: byteWords, ...rest } = fields;
  const report = { ...rest, checksums: checksums.length, byteCounts: byteWords.length / 2 };
  return { position, time, report, cells: interleave(checksums, byteWords), isStored: false };
}

/** The record as an agent would send it. */
export function recordOfEntry(key: ShuffleKey, isSequenced: boolean, { position, time, report, cells }: Entry): object {
  const head = { type: report.type, ...key, ...(isSequenced && position >= 0 && { seq: position }), time };
  if (report.type !== "shuffle.mapper") return { ...head, ...report };
  const { checksums, byteCounts, ...fields } = report;
  return { ...head, ...fields, ...packedArrays(cells!, checksums, byteCounts) };
}

function packedArrays(cells: Cells, checksumCount: number, byteCountCount: number): object {
  const { words, stride } = cells;
  const checksums = new Int32Array(cellCount(cells));
  const byteWords = new Int32Array(2 * checksums.length);
  for (let cell = 0; cell < checksums.length; cell++) {
    checksums[cell] = words[cell * stride];
    byteWords[2 * cell] = words[cell * stride + 1];
    if (stride === WIDE) byteWords[2 * cell + 1] = words[cell * stride + 2];
  }
  const base64 = (values: Int32Array): string => Buffer.from(bytesOfWords(values)).toString("base64");
  return {
    crc32PerPartition: base64(checksums.subarray(0, checksumCount)),
    bytesWrittenPerPartition: base64(byteWords.subarray(0, 2 * byteCountCount)),
  };
}
