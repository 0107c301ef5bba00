import type { Collector } from "@/lib/collect/common/collector";
import { DeliveryError } from "@/lib/collect/common/ingest-request";
import { Broker, type Probe } from "./broker";
import { type ClientOptions, PinotClient, Unreachable } from "./client";
import { probeFilter } from "./probe-filter";
import { readTable, type Snapshot } from "./read-table";
import * as replies from "./replies";
import { SnapshotSender } from "./snapshot-sender";

export type ScanSettings = {
  controllerUrl: string;
  controller: ClientOptions;
  broker: ClientOptions;
  /** Used in place of the brokers that the controller lists. */
  brokers: { name: string; url: string }[];
  /** Names without a type. None means all. */
  tables: string[];
  remoteClusters: string[];
  brokerTimeZone?: string;
  concurrency: number;
  probes: boolean;
};

export type ScanSummary = { tables: number; segments: number; probes: number; problems: string[] };

type Output = Pick<Collector, "send" | "progress" | "signal">;

export function withoutType(table: string): string {
  return table.replace(/_(OFFLINE|REALTIME)$/, "");
}

/** Reads one cluster again and again, remembering what the server has been told. */
export class Scanner {
  private readonly controller: PinotClient;
  private readonly snapshots: SnapshotSender;
  /** The tables last reported, by their name without a type. */
  private readonly reported = new Map<string, string[]>();

  // These last for one scan.
  private readonly problems = new Set<string>();
  private readonly brokers = new Map<string, Broker>();
  private readonly probeFilters = new Map<string, string>();
  private pinotVersion?: string;
  private counts = { tables: 0, segments: 0, probes: 0 };

  constructor(
    private readonly settings: ScanSettings,
    private readonly output: Output,
  ) {
    this.controller = new PinotClient(settings.controllerUrl, settings.controller);
    this.snapshots = new SnapshotSender(output);
  }

  async scan(): Promise<ScanSummary> {
    for (const state of [this.problems, this.brokers, this.probeFilters]) state.clear();
    this.counts = { tables: 0, segments: 0, probes: 0 };
    await this.attempt("The tables cannot be listed", () => this.scanCluster());
    return { ...this.counts, problems: [...this.problems].sort() };
  }

  private async scanCluster(): Promise<void> {
    const { tables } = await this.controller.get("/tables", replies.tableList);
    const versions = Object.values((await this.controller.find("/version", replies.versions)) ?? {});
    this.pinotVersion = versions.map((version) => /^\d+\.\d+\.\d+/.exec(version)?.[0]).find(Boolean);
    const logicalNames = (await this.controller.find("/logicalTables", replies.logicalTableList)) ?? [];
    const existing = new Set([...tables, ...logicalNames]);
    for (const name of this.settings.tables)
      if (!existing.has(name)) this.problems.add(`${name}: Pinot has no such table.`);
    const isChosen = (name: string): boolean =>
      this.settings.tables.length === 0 || this.settings.tables.includes(name);

    const logical = new Map<string, replies.LogicalTable>();
    await this.forEach(logicalNames.filter(isChosen), async (name) => {
      logical.set(name, await this.controller.get(`/logicalTables/${encodeURIComponent(name)}`, replies.logicalTable));
    });
    const members = new Set(
      [...logical.values()].flatMap((config) => Object.keys(config.physicalTableConfigMap).map(withoutType)),
    );
    const boundaryTables = new Set([...logical.values()].flatMap(boundaryTablesOf));

    await this.forEach(
      tables.filter((name) => isChosen(name) || members.has(name)),
      (name) => this.scanTable(name, boundaryTables),
    );
    await this.forEach([...logical.keys()], (name) => this.scanLogicalTable(name, logical.get(name)!));
    for (const name of this.reported.keys()) if (!existing.has(name)) await this.report(name, []);
  }

  private async scanTable(name: string, boundaryTables: Set<string>): Promise<void> {
    const { brokerTimeZone, probes } = this.settings;
    const halves = (await readTable(this.controller, name)).map((half): Snapshot => ({
      ...half,
      brokerTimeZone,
      pinotVersion: this.pinotVersion,
    }));
    const offline = halves.find(({ table }) => table.endsWith("_OFFLINE"));
    if (offline && (halves.length > 1 || boundaryTables.has(offline.table)))
      offline.timeBoundary = await this.timeBoundary(name);
    for (const half of halves) {
      await this.snapshots.send(half);
      this.counts.tables++;
      this.counts.segments += half.segments.size;
    }
    await this.report(
      name,
      halves.map(({ table }) => table),
    );

    // Probing after the snapshot means that a segment which commits in between is not taken for a stuck one.
    for (const half of probes ? halves : []) {
      const filter = probeFilter(half);
      if (filter) this.probeFilters.set(half.table, filter);
      if (!half.timeColumn || !half.pruners.includes("time")) continue;
      if (!filter) throw new Error("It cannot be probed, as its segments cover every time that a probe could ask for.");
      await this.probeEach(half.table, await this.brokersOf(name), (broker) => broker.probeLocal(half.table, filter));
    }
  }

  private async scanLogicalTable(table: string, config: replies.LogicalTable): Promise<void> {
    const { remoteClusters, probes } = this.settings;
    const physicalTables = Object.keys(config.physicalTableConfigMap);
    const timeBoundaryTables = config.timeBoundaryConfig ? boundaryTablesOf(config) : undefined;
    await this.output.send([
      { type: "routing.logicalTable", table, time: Date.now(), physicalTables, remoteClusters, timeBoundaryTables },
    ]);
    await this.report(table, [table]);
    if (
      remoteClusters.length === 0 &&
      Object.values(config.physicalTableConfigMap).some(({ multiCluster }) => multiCluster)
    ) {
      throw new Error(
        "It has tables in other clusters. Name those clusters with --remote-cluster, and run a collector for each.",
      );
    }
    if (remoteClusters.length === 0 || !probes) return;

    // A logical table takes its time column from a table of this cluster.
    const reference = [config.refRealtimeTableName, config.refOfflineTableName, ...physicalTables].find((name) =>
      this.probeFilters.has(name ?? ""),
    );
    const filter = this.probeFilters.get(reference ?? "");
    if (!reference || !filter) return;
    await this.probeEach(table, await this.brokersOf(withoutType(reference)), (broker) =>
      broker.probeRemote(table, filter),
    );
  }

  /** A snapshot without its boundary would say that the offline half is never queried, so no answer is a failure. */
  private async timeBoundary(name: string): Promise<string | undefined> {
    let failure = "It has no broker.";
    for (const broker of await this.brokersOf(name)) {
      try {
        return await broker.timeBoundary(name);
      } catch (error) {
        failure = (error as Error).message;
      }
    }
    throw new Error(`Its time boundary cannot be read. ${failure}`);
  }

  private async brokersOf(table: string): Promise<Broker[]> {
    const { brokers, controllerUrl } = this.settings;
    const listed = async (): Promise<ScanSettings["brokers"]> => {
      const found = await this.controller.find(`/v2/brokers/tables/${encodeURIComponent(table)}`, replies.brokerList);
      return (found ?? []).map(({ instanceName, host, port }) => ({
        name: instanceName,
        url: `${new URL(controllerUrl).protocol}//${host}:${port}`,
      }));
    };
    return (brokers.length > 0 ? brokers : await listed()).map(({ name, url }) => {
      const broker = this.brokers.get(name) ?? new Broker(name, new PinotClient(url, this.settings.broker));
      this.brokers.set(name, broker);
      return broker;
    });
  }

  private async probeEach(
    table: string,
    brokers: Broker[],
    probe: (broker: Broker) => Promise<Probe | undefined>,
  ): Promise<void> {
    const results: Probe[] = [];
    for (const broker of brokers) {
      await this.attempt(table, async () => {
        const result = await probe(broker);
        if (result) results.push(result);
      });
    }
    await this.output.send(results);
    this.counts.probes += results.length;
  }

  /** Records which tables now go by this name, and tells the server of any that no longer do. */
  private async report(name: string, tables: string[]): Promise<void> {
    const dropped = (this.reported.get(name) ?? []).filter((table) => !tables.includes(table));
    await this.output.send(dropped.map((table) => ({ type: "routing.tableDropped", table, time: Date.now() })));
    for (const table of dropped) this.snapshots.forget(table);
    if (tables.length > 0) this.reported.set(name, tables);
    else this.reported.delete(name);
  }

  /** Each worker has one request to Pinot open at a time. */
  private async forEach(tables: string[], work: (table: string) => Promise<void>): Promise<void> {
    const queue = tables.entries();
    const worker = async (): Promise<void> => {
      for (const [index, table] of queue) {
        this.output.progress(`Reading ${table} (${index + 1} of ${tables.length})`);
        await this.attempt(table, () => work(table));
      }
    };
    await Promise.all(Array.from({ length: this.settings.concurrency }, worker));
  }

  /** One broken table or broker does not stop the others. */
  private async attempt(subject: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.output.signal.throwIfAborted();
      if (error instanceof DeliveryError) throw error;
      const { message } = error as Error;
      this.problems.add(error instanceof Unreachable ? message : `${subject}: ${message}`);
    }
  }
}

function boundaryTablesOf({ timeBoundaryConfig }: replies.LogicalTable): string[] {
  return timeBoundaryConfig?.parameters?.includedTables ?? [];
}
