import type { Refusal } from "@/lib/area";
import { UserError } from "@/lib/user-error";
import type { ShuffleRecord } from "../records";
import { OfflineJudge, type OfflineVerdict } from "../rules/offline";
import { isMapShuffle } from "../rules/summary";
import { explainFault, NOTE_TEXTS } from "../rules/wording";
import { shuffleView, type ShuffleView } from "../views/shuffle";
import { readEntries } from "./read-file";
import { readRecord } from "./read-record";

export const FINDINGS_LISTED = 1000;
const REJECTIONS_LISTED = 20;
const RECORDS_AT_ONCE = 500;

export type CheckedShuffle = ShuffleView & {
  findings: OfflineVerdict["findings"];
  hasMoreFindings: boolean;
  /** Failures that have no finding, and the notes on any failure. */
  remarks: string[];
};

export type CheckResult = { shuffles: CheckedShuffle[]; rejected: string[] };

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
