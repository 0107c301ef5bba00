import { runWork } from "@/lib/work";

/** Pushes signals as an area does, in one transaction. */
export const push = (...signals) => runWork(async (work) => void work.signals.push(...signals));

export const soon = { timeout: 30_000, interval: 50 };
