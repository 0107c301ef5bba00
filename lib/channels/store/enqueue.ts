import { randomUUID } from "node:crypto";
import type { Transaction } from "@/lib/db/transaction";
import type { Change, Headline, Incident } from "@/lib/incidents/rules/model";
import { insertRows } from "@/lib/incidents/store/rows";
import type { IncidentData, IncidentMessage, Routing } from "../rules/model";
import { isRouted } from "../rules/routing";

export function incidentData(incident: Incident, headline: Headline): IncidentData {
  const { id, area, cluster, state, stateChangedBy, muteReason } = incident;
  return {
    id,
    area,
    cluster,
    state,
    ...headline,
    regressions: incident.episodes - 1,
    openedAt: incident.openedAt.toISOString(),
    stateChangedBy,
    mutedUntil: incident.mutedUntil?.toISOString() ?? null,
    muteReason,
  };
}

/** Puts each announcement in the outbox of every channel that it is routed to. */
export async function enqueue(tx: Transaction, changes: Change[], now: Date): Promise<void> {
  if (!changes.some(({ announcement }) => announcement)) return;
  // The lock makes the removal of a channel wait, where it would otherwise fail this transaction.
  const channels = await tx.$queryRaw<(Routing & { id: string })[]>`
    SELECT id, areas, clusters, min_severity AS "minSeverity" FROM channels WHERE enabled FOR KEY SHARE`;
  const deliveries = changes.flatMap(({ incident, announcement }) => {
    if (!announcement) return [];
    const { type, headline, previousSeverity, routedSeverity } = announcement;
    const message: IncidentMessage = {
      type,
      timestamp: now.toISOString(),
      data: incidentData(incident, headline),
      previousSeverity,
    };
    return channels
      .filter((channel) => isRouted(channel, incident, routedSeverity))
      .map((channel) => ({
        id: randomUUID(),
        channelId: channel.id,
        type,
        incidentIds: [incident.id],
        message,
        state: "pending",
        attempts: 0,
        queuedAt: now,
        nextAttemptAt: now,
      }));
  });
  await insertRows(tx, "deliveries", deliveries);
}
