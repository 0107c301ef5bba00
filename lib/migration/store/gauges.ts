import type { Gauge } from "@/lib/area";
import { type Status, STATUSES } from "../rules/judge";
import { readSummary } from "./read/fleet";

export async function gauges(): Promise<Gauge[]> {
  const { statuses, stale } = await readSummary(undefined);
  const countOf = (status: Status): number => statuses.find((row) => row.status === status)?.count ?? 0;
  return [
    {
      name: "checkpoints",
      help: "Spark checkpoints by migration status.",
      samples: STATUSES.map((status) => ({ labels: { status }, value: countOf(status) })),
    },
    {
      name: "stale_checkpoints",
      help: "Spark checkpoints not scanned in the last hour.",
      samples: [{ labels: {}, value: stale }],
    },
  ];
}
