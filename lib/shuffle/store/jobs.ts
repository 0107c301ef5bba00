import { db } from "@/lib/db/client";
import { MINUTE_MS } from "@/lib/shared/units";
import { runWork } from "@/lib/work";
import { runsOf } from "../rules/runs";
import type { ShuffleKey } from "../rules/shuffle";
import { touchApplications } from "./applications";
import { incompleteSignal } from "./signals";

const STALLED_AFTER_MS = 10 * MINUTE_MS;
const RECENT_MS = 5 * MINUTE_MS;
const AT_ONCE = 200;

/** Signals shuffles that have lacked records, and made no progress, for ten minutes. */
export async function signalStalled(now = new Date()): Promise<void> {
  await runWork(async ({ tx, signals }) => {
    const stalled = await tx.$queryRaw<(ShuffleKey & { subjectId: string })[]>`
      UPDATE shuffles SET is_stalled = true
      WHERE status = 'incomplete' AND NOT is_stalled AND subject_id = ANY(ARRAY(
        SELECT subject_id FROM shuffles
        WHERE status = 'incomplete' AND NOT is_stalled AND incomplete_since <= ${new Date(now.getTime() - STALLED_AFTER_MS)}::timestamptz
        LIMIT ${AT_ONCE}
      ))
      RETURNING subject_id::text AS "subjectId", cluster, app_id AS "appId", shuffle_id AS "shuffleId"`;
    signals.push(...stalled.map((shuffle) => incompleteSignal(shuffle, "firing", now)));
  });
}

/** Catches a rerun whose reads were committed at the same moment as the failure, so that neither saw the other. */
export async function retellRecent(): Promise<void> {
  const applications = await db().shuffleApplication.findMany({
    where: { hasOpenFaults: true, arrivedAt: { gte: new Date(Date.now() - RECENT_MS) } },
    omit: { facts: true, signalled: true },
  });
  const touches = applications.map(({ cluster, appId, jobId, firstSeenAt, activeAt }) => {
    return {
      cluster,
      appId,
      jobId,
      firstTime: firstSeenAt.getTime(),
      lastTime: activeAt.getTime(),
      facts: {},
      retell: "all" as const,
    };
  });
  for (const run of runsOf(touches, () => 1, AT_ONCE)) await runWork((work) => touchApplications(work, run, []));
}
