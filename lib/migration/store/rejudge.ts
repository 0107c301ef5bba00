import { db } from "@/lib/db/client";
import { runWork } from "@/lib/work";
import { holdEngines } from "./declarations";
import { Revision, saveRevisions } from "./revision";
import { replay } from "./scans";
import { lockSubjects } from "./subjects";

export async function rejudge(): Promise<number> {
  const rows = await db().checkpoint.findMany({ select: { subjectId: true, cluster: true } });
  for (const { subjectId, cluster } of rows) {
    await runWork(async (work) => {
      await holdEngines(work.tx, [cluster]);
      const [subject] = await lockSubjects(work.tx, [subjectId]);
      if (!subject) return;
      const revision = new Revision(subject);
      subject.track = await replay(work.tx, subject, { from: subject.prunedTo?.getTime() ?? 0, to: Infinity });
      revision.judge(work.now.getTime());
      await saveRevisions(work, [revision]);
    });
  }
  return rows.length;
}
