import { field, type JsonLine } from "./json-line";

/** The Spark task that a log entry is about, as far as it says. */
export interface TaskMention {
  /** As Spark writes it: `1.0 in stage 2.0 (TID 4)`. */
  task?: string;
  /** Where it ran, which is the reader's host and not a worker's. */
  host?: string;
  /** The partition that it failed to fetch. */
  reduceId?: number;
}

const TASK =
  /task (\d{1,10}\.\d{1,10} in stage \d{1,10}\.\d{1,10} \(TID \d{1,19}\))(?: (?:\(|on )([\w.:-]{1,255}),? executor )?/;
const REDUCE_ID = /FetchFailed\(.{0,300}?reduceId=(\d{1,10})/;

export function taskInText(text: string): TaskMention {
  const [, task, host] = TASK.exec(text) ?? [];
  const reduceId = REDUCE_ID.exec(text)?.[1];
  return { task, host, reduceId: reduceId === undefined ? undefined : Number(reduceId) };
}

/** Reads an event log's `SparkListenerTaskEnd`. */
export function taskInEvent(event: JsonLine): TaskMention | null {
  const info = event["Task Info"];
  const stage = [event["Stage ID"], event["Stage Attempt ID"]];
  const [index, attempt, id] = ["Index", "Attempt", "Task ID"].map((key) => field(info, key));
  if (![index, attempt, id, ...stage].every(Number.isInteger)) return null;
  const host = field(info, "Host");
  const reduceId = field(event["Task End Reason"], "Reduce ID");
  return {
    task: `${index}.${attempt} in stage ${stage.join(".")} (TID ${id})`,
    host: typeof host === "string" ? host : undefined,
    reduceId: typeof reduceId === "number" ? reduceId : undefined,
  };
}
