import type { Gauge } from "@/lib/area";
import { db } from "@/lib/db/client";
import { clusterWhere } from "@/lib/db/cluster-filter";
import { runWork } from "@/lib/work";
import { judge } from "../rules/judge";
import type { ShuffleKey } from "../rules/shuffle";
import { touchApplications } from "./applications";
import { countFault } from "./charts";
import { parseFault } from "./fault-rows";
import { PostgresArchive } from "./postgres-archive";
import { allEntries } from "./record-rows";
import { lockShuffles } from "./shuffle-rows";
import { incompleteSignal } from "./signals";
import { saveShuffles } from "./store";

const STALLED_AFTER_MS = 10 * 60_000;
const RECENT_MS = 5 * 60_000;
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
    take: AT_ONCE,
  });
  if (applications.length === 0) return;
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
  await runWork((work) => touchApplications(work, touches, []));
}

/** Judges again every shuffle whose evidence is whole, one transaction each. */
export async function rejudge(): Promise<number> {
  let count = 0;
  for (let after: string | undefined; ;) {
    const page = await db().shuffle.findMany({
      select: { subjectId: true, cluster: true, appId: true, shuffleId: true },
      where: { evidence: "whole", subjectId: { gt: after } },
      orderBy: { subjectId: "asc" },
      take: AT_ONCE,
    });
    if (page.length === 0) return count;
    for (const key of page) await rejudgeShuffle(key);
    count += page.length;
    after = page[page.length - 1].subjectId;
  }
}

function rejudgeShuffle(key: ShuffleKey): Promise<void> {
  return runWork(async (work) => {
    const { tx } = work;
    const [shuffle] = await lockShuffles(work, [{ ...key, time: work.now.getTime() }], true);
    const where = { subjectId: shuffle.subjectId };
    // Retention got here first.
    if (!shuffle.before) return void (await tx.shuffle.delete({ where }));
    if (!shuffle.row.isWhole) return;

    for (const row of await tx.shuffleFault.findMany({ where })) countFault(work, key.cluster, parseFault(row), -1);
    await tx.shuffleFault.deleteMany({ where });
    await tx.shuffleBlock.deleteMany({ where });
    await tx.shufflePartition.deleteMany({ where });
    await tx.shuffleRecord.updateMany({ where, data: { result: null, kept: null, compared: null } });

    const archive = new PostgresArchive(work);
    for await (const entries of allEntries(tx, shuffle.subjectId, -shuffle.arrivals.notes)) {
      await judge(
        archive,
        entries.map((entry) => ({ shuffle, entry })),
      );
      await archive.flush();
    }
    await touchApplications(work, await saveShuffles(work, archive, [shuffle]), []);
  });
}

export async function gauges(): Promise<Gauge[]> {
  const groups = await db().shuffle.groupBy({
    by: ["cluster", "status"],
    where: { cluster: clusterWhere(undefined), activeAt: { gte: new Date(Date.now() - 60 * 60_000) } },
    _count: true,
  });
  const samples = groups.map(({ cluster, status, _count }) => ({ labels: { cluster, status }, value: _count }));
  return [{ name: "recent_shuffles", help: "Shuffles with a report in the last hour, by status.", samples }];
}
