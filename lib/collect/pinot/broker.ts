import { nameToSql } from "@/lib/routing/rules/pruning";
import { type PinotClient, Unreachable } from "./client";
import * as replies from "./replies";

export type Probe = {
  type: "routing.probe";
  broker: string;
  brokerUrl: string;
  brokerStartedAt?: number;
  table: string;
  time: number;
} & ({ segments: string[] } | { remoteCount: number });

function tableToSql(table: string): string {
  return table.split(".").map(nameToSql).join(".");
}

/** A broker for the length of one scan. Once it has failed to answer, it is not waited for again. */
export class Broker {
  private startTime?: Promise<number | undefined>;
  private outage?: Unreachable;

  constructor(
    readonly name: string,
    private readonly client: PinotClient,
  ) {}

  /** Undefined when the table has no boundary. */
  async timeBoundary(table: string): Promise<string | undefined> {
    const path = `/debug/timeBoundary/${encodeURIComponent(table)}`;
    return (await this.ask(() => this.client.find(path, replies.timeBoundary)))?.timeValue;
  }

  /** Asks the routing table only, so no server is touched. Undefined when this broker does not serve the table. */
  async probeLocal(table: string, filter: string): Promise<Probe | undefined> {
    const query = encodeURIComponent(`SELECT * FROM ${tableToSql(table)} WHERE ${filter}`);
    const routing = await this.ask(() =>
      this.client.find(`/debug/routingTable/sql?query=${query}`, replies.routingTable),
    );
    return routing && { ...(await this.describe(table)), segments: [...new Set(Object.values(routing).flat())].sort() };
  }

  /** The debug endpoints know no remote clusters, so this takes two real queries. */
  async probeRemote(table: string, filter: string): Promise<Probe> {
    const sql = `SELECT COUNT(*) FROM ${tableToSql(table)} WHERE ${filter}`;
    const local = await this.segmentsQueried(sql);
    const federated = await this.segmentsQueried(`SET enableMultiClusterRouting=true; ${sql}`);
    return { ...(await this.describe(table)), remoteCount: Math.max(0, federated - local) };
  }

  /** A count from a query that half failed is too low, and would pass for a recovery. */
  private async segmentsQueried(sql: string): Promise<number> {
    const reply = await this.ask(() => this.client.query(sql, replies.queryReply));
    const [exception] = reply.exceptions;
    if (exception)
      throw new Error(
        `${this.name} failed the probe with error ${exception.errorCode}: ${exception.message.slice(0, 200)}`,
      );
    if (reply.numServersResponded < reply.numServersQueried)
      throw new Error(`A server did not answer the probe of ${this.name}.`);
    return reply.numSegmentsQueried;
  }

  private async describe(table: string): Promise<Omit<Probe, "segments" | "remoteCount">> {
    const brokerStartedAt = await this.startedAt();
    return {
      type: "routing.probe",
      broker: this.name,
      brokerUrl: this.client.url,
      brokerStartedAt,
      table,
      time: Date.now(),
    };
  }

  /** Older releases do not tell. */
  private startedAt(): Promise<number | undefined> {
    this.startTime ??= this.ask(() => this.client.findText("/start-time")).then(
      (text) => Date.parse(text ?? "") || undefined,
    );
    return this.startTime;
  }

  private async ask<T>(request: () => Promise<T>): Promise<T> {
    if (this.outage) throw this.outage;
    try {
      return await request();
    } catch (error) {
      if (error instanceof Unreachable) this.outage = error;
      throw error;
    }
  }
}
