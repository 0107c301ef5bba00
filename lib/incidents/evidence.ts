import { sql, type Sql } from "@/lib/db/sql";

/** An SQL condition for retention: an incident that is still kept, resolved or not, links to this subject. */
export const backsIncident = (subjectColumn: Sql): Sql =>
  sql`EXISTS (SELECT 1 FROM incident_parts backing WHERE backing.subject_id = ${subjectColumn})`;
