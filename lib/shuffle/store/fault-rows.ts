import { jsonTable } from "@/lib/db/json-rows";
import { sql, type Sql } from "@/lib/db/sql";
import { type Fault, faultKey, rankOf } from "../rules/fault";

export function parseFault({ body }: { body: string }): Fault {
  return JSON.parse(body);
}

/** A fault that is seen again, in a later read, no longer counts as repaired. */
export function upsertFaults(faults: { subjectId: string; fault: Fault }[]): Sql {
  const rows = faults.map(({ subjectId, fault }) => ({
    subject_id: subjectId,
    key: faultKey(fault),
    partition_id: fault.partitionId,
    start_index: fault.start,
    end_index: fault.end,
    map_id: fault.mapId,
    position: fault.position,
    kind: fault.kind,
    rank: rankOf(fault),
    seen_at: new Date(fault.time),
    tasks: fault.tasks,
    hosts: fault.hosts,
    workers: fault.workers,
    body: JSON.stringify(fault),
  }));
  const columns = `subject_id uuid, key text, partition_id int, start_index int, end_index int, map_id int, position int,
    kind text, rank smallint, seen_at timestamptz, tasks text[], hosts text[], workers text[], body text`;
  return sql`
    INSERT INTO shuffle_faults
      (subject_id, key, partition_id, start_index, end_index, map_id, position, kind, rank, seen_at, tasks, hosts, workers, body)
    SELECT * FROM ${jsonTable("n", rows, columns)}
    ON CONFLICT (subject_id, key) DO UPDATE SET map_id = excluded.map_id, position = excluded.position, kind = excluded.kind,
      rank = excluded.rank, tasks = excluded.tasks, hosts = excluded.hosts, workers = excluded.workers, body = excluded.body,
      repaired_by = NULL`;
}
