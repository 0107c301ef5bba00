import type { StoreOutcome } from "@/lib/area";
import { subjectId } from "@/lib/db/subject-id";
import type { Work } from "@/lib/work";
import { asUri } from "../plan-schema";
import type { EngineRecord, MigrationRecord, PlanRecord, ScanRecord } from "../records";
import { advance } from "../rules/advance";
import { addPlan, holdEngines, type NewPlan, saveEngine, savePlans } from "./declarations";
import { Revision, saveRevisions } from "./revision";
import { type NewScan, replay, saveScans, scanKey, storedScanKeys, takesSnapshot } from "./scans";
import { createSubjects, loadSubjects, lockSubjects } from "./subjects";
import { packScan } from "./texts";

type Report = ScanRecord | PlanRecord;
type Outcomes = Map<MigrationRecord, StoreOutcome>;

const TOO_OLD = { pointer: "#/time", detail: "is before the oldest scan that retention has kept of this checkpoint" };

const idOf = ({ cluster, location }: Report): string => subjectId(cluster, asUri(location));

async function storeEngine(work: Work, record: EngineRecord): Promise<StoreOutcome> {
  if (!(await saveEngine(work.tx, record))) return "duplicate";
  const rows = await work.tx.checkpoint.findMany({ where: { cluster: record.cluster }, select: { subjectId: true } });
  const subjects = await lockSubjects(
    work.tx,
    rows.map((row) => row.subjectId),
  );
  const revisions = subjects
    .map((subject) => new Revision(subject))
    .filter(({ subject, verdict }) => verdict.status !== subject.status || verdict.status === "v1_blocked");
  for (const revision of revisions) {
    const hasChanged = revision.verdict.status !== revision.subject.status;
    revision.judge(record.time, hasChanged ? "The cluster's engine was declared" : undefined);
  }
  await saveRevisions(work, revisions);
  return "accepted";
}

/** The scans that are not stored yet, numbered in order of arrival. */
async function newScans(
  work: Work,
  records: ScanRecord[],
  revisionOf: (record: Report) => Revision,
  outcomes: Outcomes,
): Promise<Map<Report, NewScan>> {
  const packed = records.map((record) => packScan(revisionOf(record).subject.id, record));
  const seen = await storedScanKeys(work.tx, packed);
  const scans = new Map<Report, NewScan>();
  records.forEach((record, at) => {
    const { subject } = revisionOf(record);
    if (seen.has(scanKey(packed[at]))) outcomes.set(record, "duplicate");
    else if (record.time < (subject.prunedTo?.getTime() ?? 0)) outcomes.set(record, TOO_OLD);
    else scans.set(record, { ...packed[at], position: ++subject.scanCount });
    seen.add(scanKey(packed[at]));
  });
  return scans;
}

/** Takes out the scans that are older than their checkpoint's newest, and folds them in at their place. */
async function storeLateScans(
  work: Work,
  scans: Map<Report, NewScan>,
  revisionOf: (record: Report) => Revision,
): Promise<void> {
  const late = [...scans].filter(([record]) => record.time < (revisionOf(record).subject.track?.scannedAt ?? 0));
  await saveScans(
    work.tx,
    late.map(([, scan]) => scan),
    work.now,
  );
  const spans = new Map<Revision, { from: number; to: number }>();
  for (const [record] of late) {
    scans.delete(record);
    spans.set(revisionOf(record), { from: spans.get(revisionOf(record))?.from ?? record.time, to: record.time });
  }
  for (const [revision, span] of spans) {
    revision.subject.track = await replay(work.tx, revision.subject, span);
    revision.judge(revision.subject.track?.scannedAt ?? span.to);
  }
}

/** `reports` are in time order. */
async function storeReports(work: Work, reports: Report[], outcomes: Outcomes): Promise<void> {
  const ids = new Map(reports.map((record) => [record, idOf(record)]));
  const places = new Map([...ids].map(([{ cluster, location }, id]) => [id, { id, cluster, location }]));
  await holdEngines(work.tx, [...new Set(reports.map(({ cluster }) => cluster))]);
  await createSubjects(work.tx, [...places.values()], work.now);
  const subjects = await loadSubjects(work.tx, [...places.keys()]);
  const revisions = new Map(subjects.map((subject) => [subject.id, new Revision(subject)]));
  const revisionOf = (record: Report): Revision => revisions.get(ids.get(record)!)!;

  const scans = await newScans(
    work,
    reports.filter((record) => record.type === "migration.checkpoint"),
    revisionOf,
    outcomes,
  );
  await storeLateScans(work, scans, revisionOf);

  const plans: NewPlan[] = [];
  for (const record of reports) {
    const revision = revisionOf(record);
    const { subject } = revision;
    const scan = scans.get(record);
    if (scan) {
      subject.track = advance(subject.track, scan.scan);
      if (takesSnapshot(scan.position)) scan.snapshot = JSON.stringify(subject.track);
      revision.judge(record.time);
    } else if (record.type === "migration.plan") {
      const former = subject.plans.at(-1)?.id;
      const plan = addPlan(subject, record);
      if (plan) plans.push(plan);
      else outcomes.set(record, "duplicate");
      revision.judge(record.time, subject.plans.at(-1)?.id === former ? undefined : "A plan was declared");
    }
  }
  await saveScans(work.tx, [...scans.values()], work.now);
  await savePlans(work.tx, plans);
  await saveRevisions(work, [...revisions.values()]);
}

export async function store(work: Work, records: MigrationRecord[]): Promise<StoreOutcome[]> {
  const outcomes: Outcomes = new Map();
  const inOrder = records.toSorted((a, b) => a.time - b.time);
  for (const record of inOrder) {
    if (record.type === "migration.engine") outcomes.set(record, await storeEngine(work, record));
  }
  const reports = inOrder.filter((record) => record.type !== "migration.engine");
  if (reports.length > 0) await storeReports(work, reports, outcomes);
  return records.map((record) => outcomes.get(record) ?? "accepted");
}
