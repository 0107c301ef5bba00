import type { Transaction } from "@/lib/db/transaction";
import { groupBy } from "@/lib/shared/group-by";
import { type Catalog, SNAPSHOT_LIFETIME_MS, type Snapshot } from "../rules/route";
import type { TableType } from "../rules/table-name";
import { History, type SnapshotRow, type TableMoment, memberIds, versionRefs } from "./history";
import { tableIdOf } from "./tables";
import { type StoredVersion, loadVersions } from "./versions";

const TYPES: TableType[] = ["OFFLINE", "REALTIME"];

function catalogAt(history: History, versions: Map<string, StoredVersion>, time: number): Catalog {
  const versionOf = (row?: SnapshotRow): Snapshot["nextVersion"] => versions.get(row?.versionId ?? "")?.table ?? null;
  function viewOf(isFollowing: boolean): Catalog {
    return {
      logicalTable: (cluster, name) => history.around(tableIdOf(cluster, name), "LOGICAL", time)[0]?.definition ?? null,
      snapshot(cluster, name, type) {
        const [current, next] = history.around(tableIdOf(cluster, name), type, time);
        const row = isFollowing && next && next.time - time <= SNAPSHOT_LIFETIME_MS ? next : current;
        const version = versionOf(row);
        if (!row || !version) return null;
        const { timeBoundary } = row;
        const table = `${name}_${type}`;
        return { cluster, table, type, time: row.time, timeBoundary, version, nextVersion: versionOf(next) };
      },
    };
  }
  return { ...viewOf(false), following: viewOf(true) };
}

/** The catalog of each of one table's moments. Moments between the same snapshots share one. */
async function loadCatalogsOf(
  tx: Transaction,
  history: History,
  id: string,
  moments: TableMoment[],
): Promise<Catalog[]> {
  const definitions = history.list(id, "LOGICAL");
  const members = definitions.flatMap(({ definition }) =>
    definition ? memberIds(moments[0].cluster, definition) : [],
  );
  const halves = [...new Set([id, ...members])]
    .flatMap((each) => TYPES.map((type) => [each, type] as const))
    .filter((half) => history.list(...half).length > 0);
  const changes = [...definitions, ...halves.flatMap((half) => history.list(...half))].map(({ time }) => time);
  changes.sort((a, b) => a - b);

  const eraOf = (time: number): number => changes.findLast((change) => change <= time) ?? -1;
  const eras = moments.map(({ time }) => eraOf(time));
  const distinct = [...new Set(eras)];
  const needed = distinct.flatMap((era) => halves.flatMap((half) => history.around(...half, era)));
  const versions = await loadVersions(tx, versionRefs(needed));
  const catalogs = new Map(distinct.map((era) => [era, catalogAt(history, versions, era)]));
  return eras.map((era) => catalogs.get(era)!);
}

/**
 * Maps each moment with the tables as they then were, in one statement once they are cached. It loads one table at a
 * time, so memory stays bounded as long as the results do not hold their catalogs.
 */
export async function withCatalogs<Moment extends TableMoment, Result>(
  tx: Transaction,
  moments: Moment[],
  use: (moment: Moment, catalog: Catalog, tableId: string) => Result,
  known?: History,
): Promise<Result[]> {
  const placesByTable = groupBy(moments.keys(), (place) => tableIdOf(moments[place].cluster, moments[place].table));
  const history = known ?? (await History.read(tx, moments));
  const results = new Array<Result>(moments.length);
  for (const [id, places] of placesByTable) {
    const catalogs = await loadCatalogsOf(
      tx,
      history,
      id,
      places.map((place) => moments[place]),
    );
    places.forEach((place, index) => (results[place] = use(moments[place], catalogs[index], id)));
  }
  return results;
}

export async function loadCatalog(tx: Transaction, moment: TableMoment): Promise<Catalog> {
  return (await withCatalogs(tx, [moment], (_, catalog) => catalog))[0];
}
