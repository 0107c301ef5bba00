import type { Transaction } from "@/lib/db/transaction";
import { advance } from "../rules/advance";
import type { Track } from "../rules/track";
import { parseStored, type Subject } from "./subjects";
import { type PackedScan, saveTexts, unpackScans } from "./texts";

export interface NewScan extends PackedScan {
  position: number;
  snapshot?: string;
}

const SCANS_PER_SNAPSHOT = 64;

export const takesSnapshot = (position: number): boolean => position % SCANS_PER_SNAPSHOT === 0;

export const scanKey = ({ subject, scan, manifestId }: PackedScan): string => `${subject} ${scan.time} ${manifestId}`;

export async function storedScanKeys(tx: Transaction, scans: PackedScan[]): Promise<Set<string>> {
  if (scans.length === 0) return new Set();
  const rows = await tx.$queryRaw<{ place: bigint }[]>`
    SELECT place FROM unnest(${scans.map(({ subject }) => subject)}::uuid[], ${scans.map(({ scan }) => new Date(scan.time))}::timestamptz[],
      ${scans.map(({ manifestId }) => manifestId)}::uuid[]) WITH ORDINALITY AS given (subject_id, time, manifest_id, place)
    JOIN checkpoint_scans USING (subject_id, time, manifest_id)`;
  return new Set(rows.map(({ place }) => scanKey(scans[Number(place) - 1])));
}

export async function saveScans(tx: Transaction, scans: NewScan[], now: Date): Promise<void> {
  if (scans.length === 0) return;
  await saveTexts(tx, scans);
  await tx.$executeRaw`
    INSERT INTO checkpoint_scans (subject_id, time, manifest_id, position, snapshot, received_at)
    SELECT *, ${now}::timestamptz
    FROM unnest(${scans.map(({ subject }) => subject)}::uuid[], ${scans.map(({ scan }) => new Date(scan.time))}::timestamptz[],
      ${scans.map(({ manifestId }) => manifestId)}::uuid[], ${scans.map(({ position }) => position)}::int[],
      ${scans.map(({ snapshot }) => snapshot ?? null)}::text[])`;
}

/**
 * Folds the stored scans again, from the last snapshot at or before `from`. Past `to`, a snapshot that comes out as it
 * was shows that the rest would too, so a late scan costs little however long the history after it.
 */
export async function replay(
  tx: Transaction,
  subject: Subject,
  { from, to }: { from: number; to: number },
): Promise<Track | null> {
  const subjectId = subject.id;
  const base = await tx.checkpointScan.findFirst({
    where: { subjectId, snapshot: { not: null }, time: { lte: new Date(from) } },
    orderBy: [{ time: "desc" }, { position: "desc" }],
  });
  let track = parseStored<Track>(base?.snapshot);
  for (let after = base; ;) {
    const rows = await tx.checkpointScan.findMany({
      where: {
        subjectId,
        ...(after && {
          time: { gte: after.time },
          OR: [{ time: { gt: after.time } }, { position: { gt: after.position } }],
        }),
      },
      orderBy: [{ time: "asc" }, { position: "asc" }],
      take: SCANS_PER_SNAPSHOT,
    });
    for (const [at, scan] of (await unpackScans(tx, subjectId, rows)).entries()) {
      track = advance(track, scan);
      const { time, manifestId, position, snapshot: former } = rows[at];
      if (!takesSnapshot(position)) continue;
      const snapshot = JSON.stringify(track);
      if (snapshot === former && scan.time > to) return subject.track;
      await tx.checkpointScan.update({
        where: { subjectId_time_manifestId: { subjectId, time, manifestId } },
        data: { snapshot },
      });
    }
    if (rows.length < SCANS_PER_SNAPSHOT) return track;
    after = rows[rows.length - 1];
  }
}
