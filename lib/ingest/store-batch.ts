import type { StoreOutcome } from "@/lib/area";
import { isBug } from "@/lib/db/faults";
import { log } from "@/lib/log";
import { runWork } from "@/lib/work";
import { noteClusterReports } from "./cluster-reports";
import type { ValidRecord } from "./validate";

function storeTogether(batch: ValidRecord[]): Promise<StoreOutcome[]> {
  // By name, so that every writer takes its locks in the same order.
  const areas = [...new Set(batch.map(({ area }) => area))].sort((a, b) => a.name.localeCompare(b.name));
  return runWork(async (work) => {
    const outcomes = new Array<StoreOutcome>(batch.length);
    for (const area of areas) {
      const places = [...batch.keys()].filter((place) => batch[place].area === area);
      const stored = await area.store(
        work,
        places.map((place) => batch[place].record),
      );
      places.forEach((place, at) => (outcomes[place] = stored[at]));
    }
    return outcomes;
  });
}

/** A record that trips a bug is found by halving, so that it cannot block its neighbours or its sender. */
async function storeAroundBugs(batch: ValidRecord[]): Promise<StoreOutcome[]> {
  try {
    return await storeTogether(batch);
  } catch (error) {
    if (!isBug(error)) throw error;
    if (batch.length === 1) {
      log.error({ area: batch[0].area.name, cause: (error as Error).stack }, "a record could not be stored");
      return [{ pointer: "#", detail: "shufflewatch failed on this record. Its log has the cause" }];
    }
    const half = batch.length >> 1;
    return [...(await storeAroundBugs(batch.slice(0, half))), ...(await storeAroundBugs(batch.slice(half)))];
  }
}

/** Stores and judges records, and returns once they are committed. */
export async function storeBatch(batch: ValidRecord[]): Promise<StoreOutcome[]> {
  await noteClusterReports(batch);
  return storeAroundBugs(batch);
}
