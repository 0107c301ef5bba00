import { db } from "@/lib/db/client";
import { runWork } from "@/lib/work";
import { judge } from "../rules/judge";
import type { ShuffleKey } from "../rules/shuffle";
import { touchApplications } from "./applications";
import { parseFault } from "./fault-rows";
import { PostgresArchive } from "./postgres-archive";
import { allEntries } from "./record-rows";
import { lockShuffles } from "./shuffle-rows";
import { saveShuffles } from "./store";
import { countFault } from "./totals";

const SHUFFLES_AT_ONCE = 200;

/** Judges again every shuffle whose evidence is whole, one transaction each. */
export async function rejudge(): Promise<number> {
  let count = 0;
  for (let after: string | undefined; ;) {
    const page = await db().shuffle.findMany({
      select: { subjectId: true, cluster: true, appId: true, shuffleId: true },
      where: { evidence: "whole", subjectId: { gt: after } },
      orderBy: { subjectId: "asc" },
      take: SHUFFLES_AT_ONCE,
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
