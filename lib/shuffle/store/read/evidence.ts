import { Readable } from "node:stream";
import { db } from "@/lib/db/client";
import { sql } from "@/lib/db/sql";
import { Problem } from "@/lib/http/problem";
import { recordOfEntry } from "../../rules/entry";
import type { ShuffleKey } from "../../rules/shuffle";
import { applicationIdOf } from "../ids";
import { allEntries } from "../record-rows";
import { parseState } from "../shuffle-rows";
import { isOfSubject, type Subject } from "./filters";

type Row = ShuffleKey & { subjectId: string; jobId: string; state: string; evidence: string };
type Application = { cluster: string; appId: string };

/** One shuffle, or else an application's failed shuffles with their reruns, as the NDJSON that ingest takes. */
export async function evidenceResponse(subject: Subject & Application): Promise<Response> {
  const isPartOfStory = sql`(s.status IN ('mismatch', 'failed') OR s.app_shuffle_id IN (
    SELECT app_shuffle_id FROM shuffles WHERE application_id = ${applicationIdOf(subject)}::uuid AND status IN ('mismatch', 'failed')
  ))`;
  const shuffles = await db().$queryRaw<Row[]>`
    SELECT subject_id::text AS "subjectId", cluster, app_id AS "appId", shuffle_id AS "shuffleId", job_id AS "jobId", state, evidence
    FROM shuffles s WHERE ${isOfSubject(subject)} AND ${subject.shuffleId === undefined ? isPartOfStory : sql`true`}
    ORDER BY shuffle_id`;
  if (shuffles.length === 0) throw new Problem(404, "There is no such shuffle, or the application has no failed one.");
  const whole = shuffles.filter(({ evidence }) => evidence === "whole");
  if (whole.length === 0) throw new Problem(410, "Retention has removed this evidence. Only its verdicts are left.");

  const name = [subject.appId.replace(/[^\w.-]+/g, "_").slice(0, 100), subject.shuffleId ?? "failures"].join("-");
  return new Response(Readable.toWeb(Readable.from(lines(subject, whole), { objectMode: false })) as ReadableStream, {
    headers: { "content-type": "application/x-ndjson", "content-disposition": `attachment; filename="${name}.ndjson"` },
  });
}

function line(record: object): string {
  return `${JSON.stringify(record)}\n`;
}

async function* lines({ cluster, appId }: Application, shuffles: Row[]): AsyncGenerator<string> {
  const applications = await db().shuffleApplication.findMany({
    where: {
      subjectId: applicationIdOf({ cluster, appId }),
      jobId: { in: [...new Set(["", ...shuffles.map(({ jobId }) => jobId)])] },
    },
  });
  for (const { jobId, facts, factsAt } of applications) {
    if (factsAt)
      yield line({
        type: "shuffle.application",
        cluster,
        appId,
        jobId: jobId || undefined,
        time: factsAt,
        ...JSON.parse(facts),
      });
  }
  for (const row of shuffles) {
    const { arrivals } = parseState(row);
    const key = { cluster, appId, shuffleId: row.shuffleId };
    for await (const entries of allEntries(db(), row.subjectId, -arrivals.notes)) {
      yield entries.map((entry) => line(recordOfEntry(key, arrivals.sequenced === true, entry))).join("");
    }
  }
}
