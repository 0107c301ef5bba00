/** Each has its text in docs/runbook/<area>.md. */
export const RUNBOOK_AREAS = ["shuffle", "routing", "migration", "sources"] as const;
