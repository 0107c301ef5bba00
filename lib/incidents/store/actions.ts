import { db } from "@/lib/db/client";
import { transact } from "@/lib/db/transaction";
import { type Action, applyAction, applyTime } from "../rules/actions";
import type { Incident } from "../rules/model";
import { loadParts, lockIncidents, saveChanges } from "./changes";

const DUE_BATCH = 1000;

/** Applies a person's action. Gives each incident that exists as it now is, and whether the action changed it. */
export function act(ids: string[], action: Action, actor: string): Promise<{ incident: Incident; changed: boolean }[]> {
  return transact(async (tx) => {
    const incidents = await lockIncidents(tx, ids);
    const now = new Date();
    const partsOf = await loadParts(tx, incidents);
    const changes = incidents.map((incident) => applyAction(incident, partsOf(incident), action, actor, now));
    await saveChanges(
      tx,
      changes.filter((change) => change !== null),
      now,
    );
    if (action.action === "resolve") {
      await tx.incidentPart.updateMany({
        where: { incidentId: { in: ids }, state: "firing" },
        data: { state: "dismissed" },
      });
    }
    return incidents.map((incident, at) => ({
      incident: changes[at]?.incident ?? incident,
      changed: changes[at] !== null,
    }));
  });
}

/** Ends the mutes and holds whose time has come. */
export async function releaseDue(now: Date): Promise<void> {
  const due = await db().incident.findMany({
    where: { OR: [{ heldUntil: { lte: now } }, { state: "muted", mutedUntil: { lte: now } }] },
    select: { id: true },
    take: DUE_BATCH,
  });
  if (due.length === 0) return;
  await transact(async (tx) => {
    const incidents = await lockIncidents(
      tx,
      due.map(({ id }) => id),
    );
    const partsOf = await loadParts(tx, incidents);
    await saveChanges(
      tx,
      incidents.map((incident) => applyTime(incident, partsOf(incident), now)),
      now,
    );
  });
}
