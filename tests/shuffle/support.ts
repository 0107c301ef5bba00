import { readRecord } from "@/lib/shuffle/check/read-record";
import { OfflineJudge } from "@/lib/shuffle/rules/offline";
import { toText } from "@/lib/shuffle/rules/total";
import { VERDICT_OF_REASON } from "@/lib/shuffle/rules/verdicts";

export * from "./scenarios";

/** What Celeborn itself answered, in the shape of the lists of mappers and reads. */
export function expectationsOf({ events }) {
  const of = (type) => events.filter((event) => event.type === type).map((event) => event.expect);
  return {
    mappers: of("mapperEnd").map(({ outcome }) => ({ outcome })),
    reads: of("readEnd").map(({ verdict, reason, written = null, read }) => ({
      verdict,
      reason,
      ...(written && { written, read }),
    })),
  };
}

/** Judges batches of records of one shuffle with no database. */
export async function judgeOffline(...batches) {
  const judge = new OfflineJudge();
  const admissions = [];
  for (const batch of batches)
    admissions.push(...(await judge.take(batch.map((value) => readRecord({ value, size: 0 })))));
  const [{ shuffle, status, findings }] = judge.verdicts(1000);
  const results = (type) =>
    judge.archive.entriesOf(shuffle).flatMap(({ report, judgement }) => (report.type === type ? [judgement] : []));
  return {
    status,
    findings,
    admissions,
    faults: [...shuffle.faults.values()],
    mappers: results("shuffle.mapper").map(({ result }) => ({ outcome: result })),
    reads: results("shuffle.reader").map(({ result, written, read }) => ({
      verdict: VERDICT_OF_REASON[result],
      reason: result,
      ...(written && { written: toText(written), read: toText(read) }),
    })),
  };
}

export function scrambled(items, random) {
  return items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}
