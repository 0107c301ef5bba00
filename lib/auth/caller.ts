export type Scope = "ingest" | "read" | "respond" | "admin";

export interface Caller {
  /** Who did it, for timelines. */
  name: string;
  /** Null for a stranger at an open endpoint. */
  scope: Scope | null;
  /** The only cluster that this caller may report for. */
  cluster?: string;
}
