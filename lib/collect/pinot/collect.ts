import { runCollector } from "@/lib/collect/common/collector";
import type { CollectorOptions } from "@/lib/collect/common/options";
import { schemaProblem } from "@/lib/routing/rules/pruning";
import { grouped } from "@/lib/shared/counts";
import { UserError } from "@/lib/user-error";
import { authorizationFrom } from "./client";
import { Scanner, withoutType } from "./scanner";

export interface PinotOptions extends CollectorOptions {
  remoteCluster?: string[];
  broker?: { name: string; url: string }[];
  table?: string[];
  database?: string;
  brokerTimeZone?: string;
  interval: number;
  timeout: number;
  concurrency: number;
  probes: boolean;
}

export async function collectPinot(controllerUrl: string, options: PinotOptions): Promise<void> {
  const remoteClusters = options.remoteCluster ?? [];
  if (remoteClusters.includes(options.cluster))
    throw new UserError(`--remote-cluster names this cluster itself, ${options.cluster}.`);
  const zoneProblem = schemaProblem({ timeColumn: null, timePruner: false, brokerTimeZone: options.brokerTimeZone });
  if (zoneProblem) throw new UserError(`--broker-time-zone: ${zoneProblem}. Give one such as Europe/Oslo.`);
  const controllerAuthorization = authorizationFrom(process.env, "PINOT");
  const brokerAuthorization = authorizationFrom(process.env, "PINOT_BROKER") ?? controllerAuthorization;

  // Pinot lists the tables of any database but the default one as `database.table`.
  const database = options.database === "default" ? undefined : options.database;
  const listedName = (table: string): string => (database && !table.includes(".") ? `${database}.${table}` : table);
  const watching = database ? `${controllerUrl}, database ${database}` : controllerUrl;

  await runCollector({ kind: "pinot", options, watching }, async (collector) => {
    const client = { database, timeoutMs: options.timeout * 1000, signal: collector.signal };
    const scanner = new Scanner(
      {
        controllerUrl,
        controller: { ...client, authorization: controllerAuthorization },
        broker: { ...client, authorization: brokerAuthorization },
        brokers: options.broker ?? [],
        tables: options.table?.map(withoutType).map(listedName) ?? [],
        remoteClusters,
        brokerTimeZone: options.brokerTimeZone,
        concurrency: options.concurrency,
        probes: options.probes,
      },
      collector,
    );
    let tablesLastTime: number | undefined;
    await collector.every(options.interval, async () => {
      const { tables, segments, probes, problems } = await scanner.scan();
      collector.setProblems(problems);
      if (tables !== tablesLastTime)
        collector.note(`Tables read: ${tables}. Segments: ${grouped(segments)}. Broker probes: ${probes}.`);
      tablesLastTime = tables;
    });
  });
}
