import { z } from "zod";
import { db } from "@/lib/db/client";
import { allOf, sql } from "@/lib/db/sql";
import { type Page, type Paging, readCursor, toPage } from "@/lib/http/list-query";
import { orNotFound } from "@/lib/http/problem";
import { BLOCK_SIZE, blockOf } from "../../rules/block";
import type { Interval } from "../../rules/intervals";
import { isNeverRead } from "../../rules/partition-flags";
import { shownLife, type ShuffleKey, type ShuffleState } from "../../rules/shuffle";
import { type BlockFlags, isMapShuffle, listFindings } from "../../rules/summary";
import type { Status } from "../../rules/verdicts";
import type { ApplicationView } from "../../views/application";
import type { RecordContext } from "../../views/records";
import { shuffleView, type ShuffleView } from "../../views/shuffle";
import { parseFault } from "../fault-rows";
import { applicationIdOf, shuffleIdOf } from "../ids";
import { parseState } from "../shuffle-rows";
import { readApplication } from "./applications";
import { APP_NAME, belongsToMatch, cursorTime, isOfSubject, type Scope, type Subject, wasActive } from "./filters";

const RUNS_SHOWN = 20;

export type StoredShuffle = ShuffleState & RecordContext & { subjectId: string; isEvidenceRemoved: boolean };

export async function findShuffle(key: ShuffleKey): Promise<StoredShuffle> {
  const subjectId = shuffleIdOf(key);
  const found = await db().shuffle.findUnique({ where: { subjectId }, select: { state: true, evidence: true } });
  const row = orNotFound(found, "No such shuffle has reported, or retention has removed it.");
  const state = parseState(row);
  const context = { isSequenced: state.arrivals.sequenced === true, isMap: isMapShuffle(state.derived) };
  return { ...state, ...context, subjectId, isEvidenceRemoved: row.evidence !== "whole" };
}

/** The flags of the blocks that hold these partitions. They come as one value, since rows cost far more than bytes. */
export async function readFlags({ subjectId, derived }: StoredShuffle, [first, end]: Interval): Promise<BlockFlags[]> {
  const [{ blocks, flags }] = await db().$queryRaw<{ blocks: number[] | null; flags: Uint8Array }[]>`
    SELECT json_agg(block) AS blocks, string_agg(overlay(${new Uint8Array(BLOCK_SIZE)}::bytea PLACING flags FROM 1), '') AS flags
    FROM (
      SELECT block, substring(data FROM 1 FOR ${BLOCK_SIZE}::int) AS flags FROM shuffle_blocks
      WHERE subject_id = ${subjectId}::uuid AND life = ${shownLife(derived).since}::int
        AND block BETWEEN ${blockOf(first)}::int AND ${blockOf(end - 1)}::int
      ORDER BY block
    ) b`;
  return (blocks ?? []).map((block, at) => ({ block, flags: flags.subarray(at * BLOCK_SIZE, (at + 1) * BLOCK_SIZE) }));
}

export async function listShuffles(query: Scope & Subject & Paging & { status?: Status }): Promise<Page<ShuffleView>> {
  const { search, status, limit } = query;
  const after = readCursor(query.cursor, z.tuple([cursorTime, z.int32(), z.guid()]));
  const conditions = allOf([
    isOfSubject(query),
    wasActive(query),
    search && belongsToMatch(search),
    status && sql`status = ${status}`,
    after &&
      sql`(active_at, shuffle_id, subject_id) < (${new Date(after[0])}::timestamptz, ${after[1]}::int, ${after[2]}::uuid)`,
  ]);
  const rows = await db().$queryRaw<
    (ShuffleKey & { subjectId: string; activeAt: Date; state: string; appName: string | null })[]
  >`
    SELECT subject_id::text AS "subjectId", cluster, app_id AS "appId", shuffle_id AS "shuffleId", active_at AS "activeAt",
      state, ${APP_NAME} AS "appName"
    FROM shuffles s WHERE ${conditions} ORDER BY active_at DESC, shuffle_id DESC, subject_id DESC LIMIT ${limit + 1}`;
  const { items, next } = toPage(rows, limit, (row) => [row.activeAt.getTime(), row.shuffleId, row.subjectId]);
  return { items: items.map((row) => ({ ...shuffleView(row, parseState(row)), appName: row.appName })), next };
}

export type ShuffleDetail = ShuffleView & {
  findings: ReturnType<typeof listFindings>["findings"];
  /** The rest are listed under /shuffles/failures. */
  hasMoreFindings: boolean;
  neverRead: number;
  isEvidenceRemoved: boolean;
  application: ApplicationView;
  /** Shuffles with the same appShuffleId. */
  otherRuns: ShuffleView[];
};

export async function readShuffle(key: ShuffleKey, findingLimit: number): Promise<ShuffleDetail> {
  const shuffle = await findShuffle(key);
  const { subjectId, derived, isEvidenceRemoved } = shuffle;
  const view = shuffleView(key, shuffle);
  const faults =
    derived.faults.damaged === 0
      ? []
      : await db().shuffleFault.findMany({
          select: { body: true },
          where: { subjectId, kind: "damaged" },
          orderBy: [{ rank: "asc" }, { partitionId: "asc" }, { startIndex: "asc" }, { endIndex: "asc" }],
          take: findingLimit + 1,
        });
  const hasUnread = view.expired && shownLife(derived).partitionsOwed > 0;
  const blocks = hasUnread ? await readFlags(shuffle, [0, view.numPartitions ?? 0]) : [];
  const { findings, hasMore } = listFindings(derived, faults.map(parseFault), blocks, findingLimit);
  const application = await readApplication({ ...key, jobId: view.jobId ?? "" });
  return {
    ...view,
    appName: application.appName,
    findings,
    hasMoreFindings: hasMore || faults.length > findingLimit,
    neverRead: blocks.reduce((count, { flags }) => count + flags.filter(isNeverRead).length, 0),
    isEvidenceRemoved,
    application,
    otherRuns: await otherRunsOf(view),
  };
}

async function otherRunsOf({ appShuffleId, ...key }: ShuffleView): Promise<ShuffleView[]> {
  if (appShuffleId === null) return [];
  const rows = await db().shuffle.findMany({
    where: { applicationId: applicationIdOf(key), appShuffleId, shuffleId: { not: key.shuffleId } },
    orderBy: { shuffleId: "asc" },
    take: RUNS_SHOWN,
  });
  return rows.map((row) => shuffleView(row, parseState(row)));
}
