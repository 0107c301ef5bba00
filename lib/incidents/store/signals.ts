import { groupBy } from "@/lib/shared/group-by";
import { subjectId } from "@/lib/db/subject-id";
import type { Transaction } from "@/lib/db/transaction";
import { applySignals, unopenedIncident } from "../rules/signals";
import type { Signal } from "../signal";
import { loadParts, lockIncidents, partId, saveChanges } from "./changes";
import { insertRows } from "./rows";

/** Applies the areas' signals to their incidents, in the transaction that stores the evidence. */
export async function recordSignals(tx: Transaction, signals: Signal[], now: Date): Promise<void> {
  if (signals.length === 0) return;
  const groups = groupBy(signals, ({ area, cluster, key }) => subjectId(cluster, area, key));
  const signalsOf = (id: string): Signal[] => groups.get(id) ?? [];
  const ids = [...groups.keys()].sort();

  // An incident needs a row before it can be locked, or two replicas could both open it.
  const unopened = ids.flatMap((id) => {
    const first = signalsOf(id).find(({ state }) => state === "firing");
    return first ? [unopenedIncident(id, first, now)] : [];
  });
  await insertRows(tx, "incidents", unopened, { key: "id", then: "lock" });

  const incidents = (await lockIncidents(tx, ids)).filter(
    ({ id, state }) => state !== "resolved" || signalsOf(id).some((signal) => signal.state === "firing"),
  );
  if (incidents.length === 0) return;
  const named = incidents.flatMap(({ id }) =>
    signalsOf(id).map(({ part }) => ({ incidentId: id, id: partId(id, part) })),
  );
  const partsOf = await loadParts(tx, incidents, named);
  const changes = incidents.map((incident) => applySignals(incident, partsOf(incident), signalsOf(incident.id), now));
  await saveChanges(
    tx,
    changes.filter(({ parts, announcement }) => parts.length > 0 || announcement),
    now,
  );
}
