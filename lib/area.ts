import type { z } from "zod";
import type { Endpoint } from "./http/endpoint";
import type { Work } from "./work";

export type AreaName = "shuffle" | "routing" | "migration" | "agent";

export type RecordSchema = z.ZodObject<{ type: z.ZodLiteral<string> } & z.core.$ZodLooseShape>;

/** A valid record, with `cluster` and `time` (epoch milliseconds) filled in. */
export type Received<Parsed> = Parsed & { cluster: string; time: number };

export interface Refusal {
  /** A JSON pointer into the record, such as `#/seq`. */
  pointer: string;
  detail: string;
}

export type StoreOutcome = "accepted" | "duplicate" | Refusal;

export interface RejectedRecord extends Refusal {
  /** The record's place in its request. */
  index: number;
}

/** Runs on every replica, `everyMs` after its last run ended. */
export interface Job {
  name: string;
  everyMs: number;
  run(): Promise<unknown>;
  /** Awaited at shutdown, for what `run` started and did not wait for. */
  finish?(): Promise<unknown>;
}

export interface Gauge {
  /** Without the product prefix. */
  name: string;
  help: string;
  samples: { labels: Record<string, string>; value: number }[];
}

/** Whatever arrived before its cutoff may go. */
export interface Cutoffs {
  /** The bulky evidence of what was found healthy. */
  bulk: Date;
  records: Date;
  charts: Date;
}

/** A part of the server. */
export interface Feature {
  endpoints: Endpoint[];
  jobs?: Job[];
  gauges?(): Promise<Gauge[]>;
  /** Deletes a small batch and says how many rows went. It is called again until that is 0. */
  prune?(cutoffs: Cutoffs): Promise<number>;
  /** Deletes everything about one cluster. */
  removeCluster?(cluster: string): Promise<void>;
}

/** A feature that takes records. */
export interface Area<Parsed = unknown> extends Feature {
  name: AreaName;
  records: readonly RecordSchema[];
  /** Gives one outcome for each record, in order. The transaction may be rolled back and tried again. */
  store(work: Work, records: Received<Parsed>[]): Promise<StoreOutcome[]>;
  /** Derives every verdict again from the stored evidence, and says for how many subjects. */
  rejudge?(): Promise<number>;
  /** Hears of the records that a named source had rejected. */
  noteRejections?(source: { name: string; cluster?: string }, rejected: RejectedRecord[]): Promise<void>;
}
