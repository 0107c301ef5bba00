import { jsonRows } from "@/lib/db/json-rows";
import { STATUS_LABELS } from "@/lib/shared/migration-wording";
import type { Work } from "@/lib/work";
import { explain } from "../rules/explain";
import type { Status, Verdict } from "../rules/judge";
import type { Track } from "../rules/track";
import { takeSignals } from "./signals";
import { saveSubjects, type Subject, verdictOf } from "./subjects";

interface Change {
  subject_id: string;
  position: number;
  cluster: string;
  time: Date;
  status: Status;
  previous_status: Status | null;
  text: string;
}

function milestoneOf(before: Verdict, after: Verdict): string | null {
  const { upgrade, verification } = after;
  if (!upgrade || verification !== "verified") return null;
  if (upgrade.proven && !(before.upgrade?.proven && before.verification === "verified")) {
    return `The upgrade in batch ${upgrade.batch} is verified, and a later batch has committed`;
  }
  return before.verification === "verified" ? null : `The upgrade in batch ${upgrade.batch} is verified`;
}

/** A subject while it is being changed: its verdict so far, and the history that this adds. */
export class Revision {
  readonly trackBefore: Track | null;
  readonly changes: Change[] = [];
  verdict: Verdict;

  constructor(readonly subject: Subject) {
    this.trackBefore = subject.track;
    this.verdict = verdictOf(subject);
  }

  /** Judges the subject as it now is. A change of status, or any `event`, goes into its history. */
  judge(time: number, event?: string): void {
    const { subject, verdict: before } = this;
    const verdict = (this.verdict = verdictOf(subject));
    const news = event ?? milestoneOf(before, verdict);
    if (news === null && verdict.status === subject.status) return;
    const reason = explain(verdict).find(({ level }) => level !== "warning")?.title;
    const plain = subject.status === null ? "First seen" : `No longer “${STATUS_LABELS[subject.status]}”`;
    // Late evidence changes the status from now on: history does not run backwards.
    subject.changedAt = new Date(Math.max(time, subject.changedAt?.getTime() ?? 0));
    this.changes.push({
      subject_id: subject.id,
      position: ++subject.changeCount,
      cluster: subject.cluster,
      time: subject.changedAt,
      status: verdict.status,
      previous_status: subject.status,
      text: [news, reason].filter(Boolean).join(". ") || plain,
    });
    subject.status = verdict.status;
  }
}

export async function saveRevisions(work: Work, revisions: Revision[]): Promise<void> {
  for (const { subject, trackBefore, verdict } of revisions)
    work.signals.push(...takeSignals(subject, trackBefore, verdict));
  await saveSubjects(work.tx, revisions);
  const changes = revisions.flatMap((revision) => revision.changes);
  if (changes.length === 0) return;
  await work.tx.$executeRaw`
    INSERT INTO checkpoint_changes (subject_id, position, cluster, time, status, previous_status, text, received_at)
    SELECT *, ${work.now}::timestamptz FROM json_to_recordset(${jsonRows(changes)}::json)
      AS change (subject_id uuid, position int, cluster text, time timestamptz, status text, previous_status text, text text)`;
}
