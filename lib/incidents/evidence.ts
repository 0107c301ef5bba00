import { Prisma } from "@/lib/db/client";

/** An SQL condition for retention: an incident that is still kept, resolved or not, links to this subject. */
export const backsIncident = (subjectColumn: Prisma.Sql): Prisma.Sql =>
  Prisma.sql`EXISTS (SELECT 1 FROM incident_parts backing WHERE backing.subject_id = ${subjectColumn})`;
