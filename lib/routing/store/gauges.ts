import type { Gauge } from "@/lib/area";
import { STATUSES } from "../rules/status";
import { readTableStates } from "./read/table-list";

export async function gauges(): Promise<Gauge[]> {
  const tables = await readTableStates();
  const samples = [...new Set(tables.map(({ cluster }) => cluster))].flatMap((cluster) =>
    STATUSES.map((status) => ({
      labels: { cluster, status },
      value: tables.filter((table) => table.cluster === cluster && table.status === status).length,
    })),
  );
  return [{ name: "routing_tables", help: "Pinot tables by the state of their brokers' routing", samples }];
}
