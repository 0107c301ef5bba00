import { LRUCache } from "lru-cache";
import { db } from "@/lib/db/client";
import { type Replay, replayHistory } from "../../rules/replay";
import type { RoutedTable } from "../../rules/route";
import { History, versionRefs } from "../history";
import { tableIdOf } from "../tables";
import { loadVersions, unpack } from "../versions";

/** About a week of snapshots. Earlier changes are replayed as one. */
const MAX_STEPS = 10_000;

/** A replay costs as much as the broker's whole uptime, so it serves until that has grown by this share. */
const STALE_SHARE = 0.01;

const replays = new LRUCache<string, { time: number; replay: Replay }>({
  maxSize: 500_000,
  sizeCalculation: ({ replay: { stock, fixed } }) => stock.size + fixed.size + 100,
});

/** What a broker that started at `startedAt` would hold wrongly of a table, as of that table's snapshot. */
export async function replayTable(table: RoutedTable, startedAt: number): Promise<Replay> {
  const id = tableIdOf(table.cluster, table.table);
  const from = Math.min(startedAt, table.time);
  const history = await History.read(db(), [{ cluster: table.cluster, table: table.table, time: from }]);
  const first = history.around(id, table.type, from).find((row) => row?.versionId);
  const key = [id, table.type, table.isRemote, startedAt, first?.versionId].join(" ");
  const known = replays.get(key);
  if (known && Math.abs(table.time - known.time) <= STALE_SHARE * (table.time - from)) return known.replay;

  const [firstVersion] = (await loadVersions(db(), versionRefs([first]))).values();
  const rows = await db().$queryRaw<{ body: Uint8Array }[]>`
    SELECT v.body FROM (
      SELECT version_id, min(time_ms) AS time_ms FROM routing_snapshots
      WHERE subject_id = ${id}::uuid AND kind = ${table.type} AND time_ms > ${first?.time ?? from} AND time_ms <= ${table.time}
      GROUP BY version_id ORDER BY 2 DESC LIMIT ${MAX_STEPS}
    ) s JOIN routing_versions v ON v.subject_id = ${id}::uuid AND v.id = s.version_id
    WHERE v.parent_id IS NOT NULL ORDER BY s.time_ms`;
  const tableHistory = {
    startedAt,
    first: first ? { time: first.time, version: firstVersion.table } : table,
    steps: rows.map(({ body }) => unpack(body).segments),
    current: table.version,
  };
  const replay = table.isRemote
    ? { stock: replayHistory(tableHistory, "stock-remote"), fixed: replayHistory(tableHistory, "fixed-remote") }
    : { stock: replayHistory(tableHistory, "stock-local"), fixed: new Map() };
  replays.set(key, { time: table.time, replay });
  return replay;
}
