import { randomUUID } from "node:crypto";
import { getHeapStatistics } from "node:v8";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import type { Transaction } from "@/lib/db/transaction";
import { KEPT_FIELDS, type SegmentRecord } from "../rules/segment";
import {
  type SegmentEntries,
  type TableChanges,
  type TableSettings,
  type TableVersion,
  applyChanges,
  contentsOf,
  createVersion,
} from "../rules/table-version";

export interface VersionRef {
  subjectId: string;
  id: string;
  rootId: string;
}

export interface StoredVersion extends VersionRef {
  table: TableVersion;
  /** What it takes to reach this version from its root, counted in changed segments. */
  distance: number;
}

export interface VersionRow extends VersionRef {
  parentId: string | null;
  body: Buffer;
}

/** Reading one more row costs about as much as this many changed segments. */
const ROW_COST = 10;
/** A new root is written once the changes outweigh the table, which keeps a cold load within twice its size. */
const MIN_ROOT_DISTANCE = 5000;
const VERSIONS_PER_ROOT = 32;
const ROOT_OVERHEAD = 1000;
/** Measured, with names of 30 characters. */
const SEGMENT_BYTES = 300;
const CACHED_SEGMENTS = Math.floor(getHeapStatistics().heap_size_limit / 4 / SEGMENT_BYTES);
const SEGMENTS_A_LINE = 5000;
const SEGMENTS_A_STEP = 20_000;

/**
 * Each root with its recently used versions, which share its memory. Ids are random and never reused, so an entry is
 * right on every replica, and one from a rolled-back transaction is simply never asked for.
 */
const cache = new LRUCache<string, Map<string, StoredVersion>>({ maxSize: CACHED_SEGMENTS });

function remember(version: StoredVersion): StoredVersion {
  const { id, rootId } = version;
  const family = cache.get(rootId) ?? (id === rootId ? new Map<string, StoredVersion>() : undefined);
  if (!family) return version;
  const isNew = !family.has(id);
  if (id !== rootId) family.delete(id);
  family.set(id, version);
  const [, oldest] = family.keys();
  if (family.size > VERSIONS_PER_ROOT) family.delete(oldest);
  if (isNew) {
    const size = family.get(rootId)!.table.all.size + Math.max(...[...family.values()].map((each) => each.distance));
    cache.delete(rootId);
    // A table too large for the cache has it to itself, rather than be read again for every query.
    cache.set(rootId, family, { size: Math.min(CACHED_SEGMENTS, size + ROOT_OVERHEAD) });
  }
  return version;
}

export function forgetVersions(): void {
  cache.clear();
}

/** A segment that left is its name alone; one with no record is its name and null; otherwise the kept fields follow. */
type PackedSegment = [name: string, values?: (string | null)[] | null];

/** Lines of JSON, so that a large table is never in memory in a second form. The first has the settings. */
function pack(settings: TableSettings | undefined, entries: SegmentEntries): Buffer {
  const lines: Buffer[] = [];
  const segments: PackedSegment[] = [];
  function endLine(): void {
    const line = { settings: lines.length === 0 ? settings : undefined, segments: segments.splice(0) };
    lines.push(Buffer.from(`${JSON.stringify(line)}\n`));
  }
  for (const [name, record] of entries) {
    if (segments.length === SEGMENTS_A_LINE) endLine();
    segments.push(record === undefined ? [name] : [name, record && KEPT_FIELDS.map((field) => record[field] ?? null)]);
  }
  endLine();
  return deflateRawSync(Buffer.concat(lines));
}

function unpackRecord(values: (string | null)[]): SegmentRecord {
  const record: SegmentRecord = {};
  KEPT_FIELDS.forEach((field, index) => (record[field] = values[index] ?? undefined));
  return record;
}

function unpackLazily(body: Uint8Array): { settings?: TableSettings; entries: SegmentEntries } {
  const bytes = inflateRawSync(body);
  let offset = 0;
  function readLine(): { settings?: TableSettings; segments: PackedSegment[] } {
    const start = offset;
    offset = bytes.indexOf("\n", start) + 1 || bytes.length;
    return JSON.parse(bytes.toString("utf8", start, offset));
  }
  const first = readLine();
  function* entries(): SegmentEntries {
    for (let line = first; ; line = readLine()) {
      for (const [name, values] of line.segments) yield [name, values && unpackRecord(values)];
      if (offset === bytes.length) return;
    }
  }
  return { settings: first.settings, entries: entries() };
}

export function unpack(body: Uint8Array): TableChanges {
  const { settings, entries } = unpackLazily(body);
  return { settings, segments: new Map(entries) };
}

function costOf(changes: TableChanges): number {
  return changes.segments.size + ROW_COST;
}

export function newRoot(subjectId: string, table: TableVersion): { version: StoredVersion; row: VersionRow } {
  const id = randomUUID();
  const ref = { subjectId, id, rootId: id };
  return {
    version: remember({ ...ref, table, distance: 0 }),
    row: { ...ref, parentId: null, body: pack(table.settings, contentsOf(table)) },
  };
}

export function newVersion(parent: StoredVersion, changes: TableChanges): { version: StoredVersion; row: VersionRow } {
  const table = applyChanges(parent.table, changes);
  const distance = parent.distance + costOf(changes);
  if (distance > Math.max(MIN_ROOT_DISTANCE, table.all.size)) return newRoot(parent.subjectId, table);
  const ref = { subjectId: parent.subjectId, id: randomUUID(), rootId: parent.rootId };
  return {
    version: remember({ ...ref, table, distance }),
    row: { ...ref, parentId: parent.id, body: pack(changes.settings, changes.segments) },
  };
}

export async function insertVersions(tx: Transaction, rows: VersionRow[]): Promise<void> {
  if (rows.length === 0) return;
  await tx.$executeRaw`
    INSERT INTO routing_versions (subject_id, id, parent_id, root_id, body)
    SELECT subject_id, id, parent_id, root_id, decode(body, 'base64') FROM unnest(
      ${rows.map((row) => row.subjectId)}::uuid[], ${rows.map((row) => row.id)}::uuid[],
      ${rows.map((row) => row.parentId)}::uuid[], ${rows.map((row) => row.rootId)}::uuid[],
      ${rows.map((row) => row.body.toString("base64"))}::text[]
    ) AS given (subject_id, id, parent_id, root_id, body)`;
}

interface Link {
  id: string;
  parentId: string | null;
  body: Uint8Array;
}

/** The rows of the wanted versions and of their ancestors, back to those at hand. */
async function readLinks(
  tx: Transaction,
  subjectId: string,
  wanted: string[],
  atHand: string[],
): Promise<Map<string, Link>> {
  const links = await tx.$queryRaw<Link[]>`
    WITH RECURSIVE chain AS (
      SELECT id, parent_id, body FROM routing_versions WHERE subject_id = ${subjectId}::uuid AND id = ANY(${wanted}::uuid[])
      UNION
      SELECT parent.* FROM chain CROSS JOIN LATERAL (
        SELECT id, parent_id, body FROM routing_versions WHERE subject_id = ${subjectId}::uuid AND id = chain.parent_id LIMIT 1
      ) parent WHERE chain.parent_id <> ALL(${atHand}::uuid[])
    ) SELECT id, parent_id AS "parentId", body FROM chain`;
  return new Map(links.map((link) => [link.id, link]));
}

/** Small steps are applied as one, and large ones a part at a time, since changes take more memory than a table. */
function applySteps(base: StoredVersion, bodies: Uint8Array[]): Pick<StoredVersion, "table" | "distance"> {
  let { table, distance } = base;
  const pending: TableChanges = { segments: new Map() };
  for (const body of bodies) {
    const { settings, entries } = unpackLazily(body);
    pending.settings = settings ?? pending.settings;
    distance += ROW_COST;
    for (const [name, record] of entries) {
      distance++;
      if (pending.segments.set(name, record).size < SEGMENTS_A_STEP) continue;
      table = applyChanges(table, pending);
      pending.segments.clear();
    }
  }
  return { table: applyChanges(table, pending), distance };
}

function build(ref: VersionRef, links: Map<string, Link>, built: Map<string, StoredVersion>): StoredVersion {
  const steps: Uint8Array[] = [];
  let id = ref.id;
  while (!built.has(id)) {
    const link = links.get(id);
    if (!link) throw new Error(`Version ${id} of a Pinot table is missing from the database`);
    if (link.parentId === null) {
      const { settings, entries } = unpackLazily(link.body);
      built.set(id, remember({ ...ref, id, table: createVersion(settings!, entries), distance: 0 }));
    } else {
      steps.push(link.body);
      id = link.parentId;
    }
  }
  const base = built.get(id)!;
  return steps.length === 0 ? base : { ...ref, ...applySteps(base, steps.reverse()) };
}

/** Gives the versions by id. Name older ones first, so that each is built from the one before. */
export async function loadVersions(tx: Transaction, refs: VersionRef[]): Promise<Map<string, StoredVersion>> {
  const loaded = new Map<string, StoredVersion>();
  for (const rootId of new Set(refs.map((ref) => ref.rootId))) {
    const wanted = refs.filter((ref) => ref.rootId === rootId);
    const built = new Map(cache.get(rootId));
    const missing = wanted.filter(({ id }) => !built.has(id)).map(({ id }) => id);
    const links = missing.length > 0 ? await readLinks(tx, wanted[0].subjectId, missing, [...built.keys()]) : new Map();
    // A page asks several things at once, and another request may have built these meanwhile.
    for (const [id, version] of cache.get(rootId) ?? []) built.set(id, version);
    for (const ref of wanted) {
      const version = remember(build(ref, links, built));
      built.set(ref.id, version);
      loaded.set(ref.id, version);
    }
  }
  return loaded;
}
