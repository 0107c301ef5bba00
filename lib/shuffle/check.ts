import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import type { Refusal } from "@/lib/area";
import { type Entry, parseLines, parseRecords } from "@/lib/ingest/parse-body";
import { UserError } from "@/lib/user-error";
import { readRecord } from "./offline-records";
import type { ShuffleRecord } from "./records";
import { OfflineJudge, type OfflineVerdict } from "./rules/offline";
import { isMapShuffle } from "./rules/summary";
import { explainFault, NOTE_TEXTS } from "./rules/wording";
import { shuffleView, type ShuffleView } from "./views/shuffle";

const FINDINGS_LISTED = 1000;
const REJECTIONS_LISTED = 20;
const RECORDS_AT_ONCE = 500;

export type CheckedShuffle = ShuffleView & {
  findings: OfflineVerdict["findings"];
  hasMoreFindings: boolean;
  /** Failures that have no finding, and the notes on any failure. */
  remarks: string[];
};

export type CheckResult = { shuffles: CheckedShuffle[]; rejected: string[] };

/** NDJSON goes a line at a time, since evidence can be larger than one string may be. */
async function* entriesOf(file: string): AsyncGenerator<[place: string, entry: Entry]> {
  const bytes = createReadStream(file);
  const input: Readable = file.endsWith(".gz") ? pipeline(bytes, createGunzip(), () => {}) : bytes;
  const arrayLines: string[] = [];
  let isArray: boolean | undefined;
  let number = 0;
  for await (const line of createInterface({ input, crlfDelay: Infinity })) {
    number++;
    if (line.trim() === "") continue;
    isArray ??= line.trimStart().startsWith("[");
    if (isArray) arrayLines.push(line);
    else for (const entry of parseLines(Buffer.from(line))) yield [`Line ${number}`, entry];
  }
  let index = 0;
  if (isArray) for (const entry of parseRecords(Buffer.from(arrayLines.join("\n")))) yield [`Record ${++index}`, entry];
}

async function* readEntries(file: string): ReturnType<typeof entriesOf> {
  try {
    yield* entriesOf(file);
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${(error as Error).message}`);
  }
}

export async function checkShuffles(file: string): Promise<CheckResult> {
  const judge = new OfflineJudge();
  const rejected: string[] = [];
  const reject = (place: string, { pointer, detail }: Refusal): void => {
    if (rejected.length < REJECTIONS_LISTED) rejected.push(`${place}: ${pointer.slice(2) || "the record"} ${detail}`);
  };
  const pending: { place: string; record: ShuffleRecord }[] = [];
  const flush = async (): Promise<void> => {
    const batch = pending.splice(0);
    const admissions = await judge.take(batch.map(({ record }) => record));
    admissions.forEach((admission, at) => typeof admission === "object" && reject(batch[at].place, admission));
  };
  for await (const [place, entry] of readEntries(file)) {
    const record = readRecord(entry);
    if ("pointer" in record) reject(place, record);
    else if (record.type !== "shuffle.application") pending.push({ place, record });
    if (pending.length === RECORDS_AT_ONCE) await flush();
  }
  await flush();

  const shuffles = judge.verdicts(FINDINGS_LISTED).map(checkedShuffle);
  if (shuffles.length > 0) return { shuffles, rejected };
  throw new UserError(
    `${file} holds no shuffle reports. It must be UTF-8, with one record a line or a JSON array. ${rejected[0] ?? ""}`,
  );
}

function checkedShuffle({ shuffle, findings, hasMore }: OfflineVerdict): CheckedShuffle {
  const remarks = [...shuffle.faults.values()].flatMap((fault) => [
    ...(fault.causes.length === 0 ? [explainFault(fault, isMapShuffle(shuffle.derived)).message] : []),
    ...fault.notes.map((note) => NOTE_TEXTS[note]),
  ]);
  return { ...shuffleView(shuffle.key, shuffle), findings, hasMoreFindings: hasMore, remarks: [...new Set(remarks)] };
}

/** A file that could not be read in full is no pass, though a mismatch in the rest of it still counts. */
export function exitCodeOf({ shuffles, rejected }: CheckResult): number {
  if (shuffles.some(({ status }) => status === "mismatch")) return 1;
  return rejected.length > 0 ? 2 : 0;
}

export function describeCheck({ shuffles }: CheckResult): string {
  return shuffles.map((shuffle) => describeShuffle(shuffle).join("\n  ")).join("\n\n");
}

function describeShuffle({
  cluster,
  appId,
  shuffleId,
  status,
  findings,
  remarks,
  ...shuffle
}: CheckedShuffle): string[] {
  const damage = findings.filter(({ code }) => code !== "NEVER_READ");
  const unread = findings.length - damage.length;
  return [
    `Shuffle ${shuffleId} of ${JSON.stringify(appId)} in ${JSON.stringify(cluster)}: ${status}`,
    `${shuffle.bytesVerified} of ${shuffle.bytesWritten} bytes verified`,
    ...(shuffle.missingRecords > 0 ? [`Missing records: ${shuffle.missingRecords}`] : []),
    ...(shuffle.waiting > 0 ? [`Records that wait for missing ones: ${shuffle.waiting}`] : []),
    ...damage.map(({ code, message }) => `${code}  ${message}`),
    ...(unread > 0 ? [`NEVER_READ  Partitions that expired with unread bytes: ${unread}`] : []),
    ...(shuffle.hasMoreFindings ? [`Only the first ${FINDINGS_LISTED} findings are counted here.`] : []),
    ...remarks,
    ...new Set(damage.map(({ advice }) => `Next: ${advice}`)),
  ];
}
