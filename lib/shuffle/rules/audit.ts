import type { LoggedReport, ReaderReport } from "../records";
import type { Archive } from "./archive";
import { columnsOf, existingMappers } from "./columns";
import { type Damage, diagnose } from "./diagnose";
import { type Fault, faultKey, mergeFaults, namesRange } from "./fault";
import { faultOfLog, faultOfRead } from "./fault-accounts";
import type { Life } from "./life";
import { Flag } from "./partition-flags";
import { readKindOf, totalRead } from "./reduce";
import type { Entry, Shuffle } from "./shuffle";
import { equal, fromText, sum } from "./total";
import { type Judgement, isFailure, type Reason, VERDICT_OF_REASON, WHOLE } from "./verdicts";

// What Celeborn does not do: check each range against its own mappers, and say why a read differs.

/** A read that needs a closer look, in the life in which it was judged. */
export type Audit = {
  shuffle: Shuffle;
  life: Life;
  entry: Entry<ReaderReport>;
  judgement: Judgement<Reason>;
  damage?: Damage;
};

export type LoggedFailure = { shuffle: Shuffle; life: Life; entry: Entry<LoggedReport> };

const CHECKABLE_RANGES: Reason[] = [
  "waiting_for_parts",
  "parts_match",
  "parts_mismatch",
  "range_conflict",
  "range_overlap",
  "ranges_exceed_mappers",
];

function isRangeRead({ shuffle, entry: { report }, judgement }: Audit): boolean {
  return (
    CHECKABLE_RANGES.includes(judgement.result) &&
    readKindOf(shuffle.derived, report.startMapIndex, report.endMapIndex) === "range"
  );
}

export function needsAudit(audit: Audit): boolean {
  return isFailure(audit.judgement.result) || audit.entry.report.upstream?.ok === false || isRangeRead(audit);
}

export async function audit(archive: Archive, audits: Audit[], logged: LoggedFailure[]): Promise<void> {
  await checkRanges(archive, audits.filter(isRangeRead));
  audits.forEach(checkTotal);
  await diagnose(
    archive,
    audits.flatMap(({ damage }) => damage ?? []),
  );
  await recordFaults(archive, [
    ...audits.flatMap((audit) => accountOf(audit, faultOfRead(audit))),
    ...logged.flatMap((failure) => accountOf(failure, faultOfLog(failure.entry))),
  ]);
}

async function checkRanges(archive: Archive, audits: Audit[]): Promise<void> {
  const reads = audits.map((audit) => {
    const { shuffle, life, entry } = audit;
    const { partitionId, startMapIndex: start, endMapIndex: end } = entry.report;
    const place = { shuffle, life, position: entry.position, partitionId, start, end };
    return { ...place, place, audit, mapIds: existingMappers(life, start, end) };
  });
  for await (const [{ audit, place }, { shares, isComplete }] of columnsOf(archive, reads)) {
    const written = sum(shares.map(({ total }) => total));
    const read = totalRead(audit.entry.report);
    if (isComplete && !equal(written, read)) audit.damage = { ...place, written, read };
  }
}

/** Runs in the order of the reads: a partition's mismatch is its own damage only if no range accounts for it. */
function checkTotal(audit: Audit): void {
  const { shuffle, life, entry, judgement } = audit;
  const { partitionId, startMapIndex, endMapIndex } = entry.report;
  if (audit.damage && judgement.kept) life.changeDetail(partitionId).hasDamagedRange = true;
  if (audit.damage || VERDICT_OF_REASON[judgement.result] !== "mismatch") return;
  if (isRangeRead(audit) && life.details.get(partitionId)?.hasDamagedRange) return;
  const [start, end] = judgement.result === "map_mismatch" ? [startMapIndex, endMapIndex] : [0, WHOLE];
  const totals = { written: judgement.written!, read: judgement.read! };
  audit.damage = { shuffle, life, position: entry.position, partitionId, start, end, ...totals };
}

type Account = { shuffle: Shuffle; life: Life; fault: Fault };

function accountOf({ shuffle, life }: Audit | LoggedFailure, fault: Fault | null): Account[] {
  return fault ? [{ shuffle, life, fault }] : [];
}

async function recordFaults(archive: Archive, accounts: Account[]): Promise<void> {
  await archive.loadFaults(accounts.map(({ shuffle, fault }) => ({ shuffle, key: faultKey(fault) })));
  for (const { shuffle, life, fault } of accounts) {
    const earlier = shuffle.faults.get(faultKey(fault));
    replaceFault(archive, shuffle, earlier ? mergeFaults(earlier, fault) : fault);
    if (fault.partitionId === null || fault.reason === "waiting") continue;
    life.mark(fault.partitionId, fault.kind === "damaged" || fault.kind === "blamed" ? Flag.damaged : Flag.refused);
  }
}

function replaceFault(archive: Archive, shuffle: Shuffle, fault: Fault): void {
  const before = shuffle.faults.get(faultKey(fault));
  const counts = shuffle.derived.faults;
  if (before) counts[before.kind]--;
  counts[fault.kind]++;
  counts.suspect += Number(fault.isSuspect) - Number(before?.isSuspect ?? false);
  shuffle.faults.set(faultKey(fault), fault);
  archive.keepFault(shuffle, fault, before);
}

/** A losing attempt may end after its output was read, so its report can explain damage that was found earlier. */
export async function reconsider(archive: Archive, shuffle: Shuffle): Promise<void> {
  const { life } = shuffle;
  const cases = (await archive.damagedFaults(shuffle)).flatMap((fault) => {
    const { evidence, position, partitionId, written, read } = fault;
    if (evidence === "log" || position === null || position < life.state.since) return [];
    if (partitionId === null || !written || !read) return [];
    const [start, end] = namesRange(fault) ? [fault.start, fault.end] : [0, WHOLE];
    const totals = { written: fromText(written), read: fromText(read) };
    const damage: Damage = { shuffle, life, position, partitionId, start, end, ...totals };
    return [{ fault, damage }];
  });
  await diagnose(
    archive,
    cases.map(({ damage }) => damage),
  );
  for (const { fault, damage } of cases) {
    if (damage.cause?.code !== "LOSING_ATTEMPT_READ") continue;
    replaceFault(archive, shuffle, { ...fault, causes: fault.causes.with(0, damage.cause) });
  }
}
