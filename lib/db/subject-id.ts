import { hash } from "node:crypto";

/** A UUID made from names, so that every replica finds the same subject without asking the database. */
export function subjectId(...names: (string | number)[]): string {
  const hex = hash("sha256", JSON.stringify(names));
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20, 32)}`;
}
