import { groupBy } from "@/lib/shared/group-by";
import { enqueue } from "@/lib/channels/store/enqueue";
import { subjectId } from "@/lib/db/subject-id";
import type { Transaction } from "@/lib/db/transaction";
import type { Change, Incident, Part } from "../rules/model";
import { fromRows, insertRows, type Row } from "./rows";

export const partId = (incidentId: string, name: string): string => subjectId(incidentId, name);

/** Locks in key order, so that replicas take turns and never wait for each other in a circle. */
export async function lockIncidents(tx: Transaction, ids: string[]): Promise<Incident[]> {
  return fromRows(
    await tx.$queryRaw<Row[]>`SELECT * FROM incidents WHERE id = ANY(${ids}::uuid[]) ORDER BY id FOR NO KEY UPDATE`,
  );
}

/**
 * The parts that the rules need, by incident: the `named` ones, and of the other firing ones only the first to page
 * in each class of severity and urgency. An application with 100,000 damaged shuffles then costs no more than one.
 */
export async function loadParts(
  tx: Transaction,
  incidents: Incident[],
  named: { incidentId: string; id: string }[] = [],
): Promise<(incident: Incident) => Part[]> {
  const namedIds = named.map(({ id }) => id);
  const rows = await tx.$queryRaw<Row[]>`
    SELECT part.* FROM unnest(${named.map(({ incidentId }) => incidentId)}::uuid[], ${namedIds}::uuid[]) AS named (incident_id, id)
    JOIN incident_parts part USING (incident_id, id)
    UNION ALL
    SELECT leader.* FROM unnest(${incidents.map(({ id }) => id)}::uuid[]) AS incident (id),
      (VALUES ('critical', true), ('critical', false), ('warning', true), ('warning', false)) AS class (severity, urgent),
      LATERAL (
        SELECT * FROM incident_parts part
        WHERE part.incident_id = incident.id AND part.state = 'firing'
          AND part.severity = class.severity AND part.urgent = class.urgent AND part.id <> ALL(${namedIds}::uuid[])
        ORDER BY part.page_at LIMIT 1
      ) AS leader`;
  const byIncident = groupBy(fromRows<Part & { incidentId: string }>(rows), (part) => part.incidentId);
  return (incident) => byIncident.get(incident.id) ?? [];
}

/** Stores what changed, and queues its notifications in the same transaction. */
export async function saveChanges(tx: Transaction, changes: Change[], now: Date): Promise<void> {
  const incidents = changes.map(({ incident }) => incident);
  const parts = changes.flatMap(({ incident, parts }) =>
    parts.map((part) => ({ ...part, incidentId: incident.id, id: partId(incident.id, part.name) })),
  );
  const entries = changes.flatMap(({ incident, entries }) =>
    entries.map(({ kind, text, actor = null }) => ({ incidentId: incident.id, at: now, kind, text, actor })),
  );
  await insertRows(tx, "incidents", incidents, { key: "id", then: "replace" });
  await insertRows(tx, "incident_parts", parts, { key: "incident_id, id", then: "replace" });
  await insertRows(tx, "incident_entries", entries);
  await enqueue(tx, changes, now);
}
