import type { AreaName } from "@/lib/area";

/** An area's word that one part of a problem is there, or has gone. Pushed only on new evidence. */
export interface Signal {
  area: AreaName;
  cluster: string;
  /** Signals with the same area, cluster and key belong to one incident. */
  key: string;
  /** What is affected within the incident: a shuffle, a broker's route. */
  part: string;
  state: "firing" | "cleared";
  severity: "critical" | "warning";
  /** What is wrong and where, in one sentence. */
  title: string;
  /** What to do. */
  advice: string;
  /** The dashboard path of the evidence. */
  href: string;
  /** The stored evidence, which retention then keeps. */
  subjectId: string;
  /** When the evidence says it happened, in epoch milliseconds. */
  time: number;
  /** How bad it is, where that can grow. */
  magnitude?: number;
  /** How long channels wait for better news. */
  holdMs?: number;
  /** Notifies nobody. */
  quiet?: boolean;
  /** Waits for nothing, and reopens an acknowledged incident. */
  urgent?: boolean;
}
