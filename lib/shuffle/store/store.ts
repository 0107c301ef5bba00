import type { StoreOutcome } from "@/lib/area";
import { sql } from "@/lib/db/sql";
import type { Work } from "@/lib/work";
import type { ApplicationRecord, ShuffleRecord } from "../records";
import { entryOf, isSameKey, keyText } from "../rules/entry";
import { receive } from "../rules/judge";
import { statusOf } from "../rules/shuffle";
import { type Touch, touchApplications } from "./applications";
import { PostgresArchive } from "./postgres-archive";
import { type LockedShuffle, lockShuffles, updateShuffles } from "./shuffle-rows";
import { incompleteSignal } from "./signals";
import { together, wholeMinute } from "./sql";
import { countActivity, countShuffle } from "./totals";

export async function store(work: Work, records: (ShuffleRecord | ApplicationRecord)[]): Promise<StoreOutcome[]> {
  const reports = records.filter((record) => record.type !== "shuffle.application");
  const declarations = records.filter((record) => record.type === "shuffle.application");

  // Neighbours are nearly always of one shuffle, and then share one key.
  let key = "";
  const keys = reports.map((record, at) =>
    at > 0 && isSameKey(record, reports[at - 1]) ? key : (key = keyText(record)),
  );
  const firsts = new Map<string, ShuffleRecord>();
  keys.forEach((key, index) => firsts.has(key) || firsts.set(key, reports[index]));
  const shuffles = firsts.size > 0 ? await lockShuffles(work, [...firsts.values()]) : [];
  const byKey = new Map([...firsts.keys()].map((key, at) => [key, shuffles[at]]));

  const archive = new PostgresArchive(work);
  const items = reports.map((record, index) => ({ shuffle: byKey.get(keys[index])!, entry: entryOf(record) }));
  const ofReports = (await receive(archive, items)).values();
  const touches = await saveShuffles(
    work,
    archive,
    shuffles.filter(({ isChanged }) => isChanged),
  );
  const ofDeclarations = (await touchApplications(work, touches, declarations)).values();
  return records.map(({ type }) => (type === "shuffle.application" ? ofDeclarations : ofReports).next().value!);
}

/** Writes judged shuffles in one statement, and says which applications must be looked at because of them. */
export async function saveShuffles(work: Work, archive: PostgresArchive, shuffles: LockedShuffle[]): Promise<Touch[]> {
  if (shuffles.length === 0) return [];
  const awaitingRerun = await together<{ id: string }>(
    work.tx,
    [...archive.finalWrites(shuffles), updateShuffles(shuffles, work.now)],
    sql`SELECT subject_id::text AS id FROM shuffle_applications
      WHERE subject_id = ANY(${shuffles.map(({ applicationId }) => applicationId)}::uuid[]) AND has_open_faults`,
  );
  const troubled = new Set(awaitingRerun.map(({ id }) => id));
  for (const shuffle of shuffles) {
    const { cluster } = shuffle.key;
    countShuffle(work, cluster, shuffle.before, shuffle);
    if (isInNewMinute(shuffle)) countActivity(work, cluster, shuffle.arrivals.lastTime);
    if (shuffle.row.isStalled && statusOf(shuffle) !== "incomplete") {
      work.signals.push(incompleteSignal({ ...shuffle.key, subjectId: shuffle.subjectId }, "cleared", work.now));
    }
  }
  return shuffles.flatMap((shuffle) => touchesOf(shuffle, troubled.has(shuffle.applicationId)));
}

function isInNewMinute({ before, arrivals }: LockedShuffle): boolean {
  return !before || wholeMinute(arrivals.lastTime) > wholeMinute(before.arrivals.lastTime);
}

/** Most requests change nothing that an application's row holds, and leave it alone. */
function touchesOf(shuffle: LockedShuffle, isAwaitingRerun: boolean): Touch[] {
  const { key, before, arrivals, derived, hasNewFaults, partitionsRead } = shuffle;
  const { jobId = "", appName, engine, celebornVersion } = derived.labels;
  const isRelabelled =
    before !== null &&
    JSON.stringify([before.derived.labels, before.derived.checkEnabled]) !==
      JSON.stringify([derived.labels, derived.checkEnabled]);
  const hadFaults = before !== null && Object.values(before.derived.faults).some((count) => count > 0);
  const isAllInDoubt = (isRelabelled && (hadFaults || isAwaitingRerun)) || (hadFaults && !shuffle.hasStoredState);
  const mayChangeStory = hasNewFaults || (isAwaitingRerun && partitionsRead.size > 0);
  if (!isInNewMinute(shuffle) && !isRelabelled && !isAllInDoubt && !mayChangeStory) return [];

  const touch: Touch = {
    cluster: key.cluster,
    appId: key.appId,
    jobId,
    firstTime: arrivals.firstTime,
    lastTime: arrivals.lastTime,
    facts: { appName, engine, celebornVersion, ...(!derived.checkEnabled && { integrityCheckEnabled: false }) },
    retell: isAllInDoubt ? "all" : mayChangeStory ? [...partitionsRead] : null,
  };
  // A Flink shuffle whose job is learned late takes its failures away from the application's own story.
  const hasLeft = hadFaults && jobId !== (before.derived.labels.jobId ?? "");
  return hasLeft ? [touch, { ...touch, jobId: "" }] : [touch];
}
