import { Prisma } from "./client";

export type Sql = Prisma.Sql;
export const sql = Prisma.sql;

export function allOf(conditions: (Sql | false | undefined | "")[]): Sql {
  return Prisma.join([sql`true`, ...conditions.filter((condition) => typeof condition === "object")], " AND ");
}

/** Makes a user's text literal in Prisma's `contains` or in a LIKE pattern. */
export const escapeLike = (text: string): string => text.replace(/[\\%_]/g, "\\$&");

/** Matches whatever holds this text. */
export const likePattern = (search: string): string => `%${escapeLike(search)}%`;
