import { gunzipSync, gzipSync } from "node:zlib";
import { subjectId } from "@/lib/db/subject-id";
import type { Transaction } from "@/lib/db/transaction";
import { HOUR_MS } from "@/lib/shared/units";
import type { Scan } from "../rules/scan";

/** A scan cut into texts that are named by their content, so that an unchanged one is stored once. */
export interface PackedScan {
  subject: string;
  scan: Scan;
  manifestId: string;
  texts: Map<string, string>;
}

/** A text's lease is renewed this seldom, so that most scans write nothing for the files they repeat. */
const LEASE_MS = 6 * HOUR_MS;

export function packScan(subject: string, scan: Scan): PackedScan {
  const texts = new Map<string, string>();
  const keep = (text: string): string => {
    const id = subjectId(text);
    texts.set(id, text);
    return id;
  };
  const paths = Object.keys(scan.files).sort();
  const files = Object.fromEntries(
    paths.map((path) => [path, scan.files[path] === null ? null : keep(scan.files[path])]),
  );
  const { running, mode, queryName } = scan;
  return { subject, scan, texts, manifestId: keep(JSON.stringify({ files, running, mode, queryName })) };
}

export async function saveTexts(tx: Transaction, scans: PackedScan[]): Promise<void> {
  const wanted = new Map<string, { subject: string; id: string; text: string; until: number }>();
  for (const { subject, scan, texts } of scans) {
    for (const [id, text] of texts) {
      const until = Math.max(Math.ceil(scan.time / LEASE_MS) * LEASE_MS, wanted.get(subject + id)?.until ?? 0);
      wanted.set(subject + id, { subject, id, text, until });
    }
  }
  const all = [...wanted.values()];
  const held = await tx.$queryRaw<{ key: string; until: Date }[]>`
    SELECT subject_id::text || text_id::text AS key, needed_until AS until
    FROM unnest(${all.map(({ subject }) => subject)}::uuid[], ${all.map(({ id }) => id)}::uuid[]) AS wanted (subject_id, text_id)
    JOIN checkpoint_texts USING (subject_id, text_id)`;
  for (const { key, until } of held) if (until.getTime() >= (wanted.get(key)?.until ?? 0)) wanted.delete(key);

  const fresh = [...wanted.values()];
  if (fresh.length === 0) return;
  await tx.$executeRaw`
    INSERT INTO checkpoint_texts (subject_id, text_id, gzipped, needed_until)
    SELECT * FROM unnest(${fresh.map(({ subject }) => subject)}::uuid[], ${fresh.map(({ id }) => id)}::uuid[],
      ${fresh.map(({ text }) => gzipSync(text, { chunkSize: 1024 }))}::bytea[], ${fresh.map(({ until }) => new Date(until))}::timestamptz[])
    ON CONFLICT (subject_id, text_id) DO UPDATE SET needed_until = excluded.needed_until`;
}

async function loadTexts(tx: Transaction, subject: string, ids: string[]): Promise<(id: string) => string> {
  const rows = await tx.$queryRaw<{ id: string; gzipped: Uint8Array }[]>`
    SELECT text_id AS id, gzipped FROM checkpoint_texts
    WHERE subject_id = ${subject}::uuid AND text_id = ANY(${[...new Set(ids)]}::uuid[])`;
  const texts = new Map(rows.map(({ id, gzipped }) => [id, gunzipSync(gzipped).toString()]));
  return (id) => {
    const text = texts.get(id);
    if (text === undefined) throw new Error(`Text ${id} of checkpoint ${subject} is missing.`);
    return text;
  };
}

export async function unpackScans(
  tx: Transaction,
  subject: string,
  rows: { time: Date; manifestId: string }[],
): Promise<Scan[]> {
  const manifestOf = await loadTexts(
    tx,
    subject,
    rows.map(({ manifestId }) => manifestId),
  );
  const scans = rows.map(({ time, manifestId }): Scan => ({
    ...JSON.parse(manifestOf(manifestId)),
    time: time.getTime(),
  }));
  const textOf = await loadTexts(
    tx,
    subject,
    scans.flatMap(({ files }) => Object.values(files).filter((id) => id !== null)),
  );
  return scans.map((scan) => ({
    ...scan,
    files: Object.fromEntries(Object.entries(scan.files).map(([path, id]) => [path, id && textOf(id)])),
  }));
}
