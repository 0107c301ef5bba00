import { Counter, Histogram, Registry } from "prom-client";

export const PREFIX = "shufflewatch_";

/** What this replica has done since it started. The state of what it watches comes from the features' `gauges`. */
export const instruments = new Registry();

function outcomeCounter<Outcome extends string>(
  name: string,
  help: string,
  outcomes: Outcome[],
): (outcome: Outcome, count?: number) => void {
  const counter = new Counter({ name: PREFIX + name, help, labelNames: ["outcome"], registers: [instruments] });
  // A series that first appears at 1 shows no increase.
  for (const outcome of outcomes) counter.inc({ outcome }, 0);
  return (outcome, count = 1) => counter.inc({ outcome }, count);
}

export const countRecords = outcomeCounter("records_total", "Records received.", ["accepted", "duplicate", "rejected"]);

export const countAttempt = outcomeCounter("notification_attempts_total", "Attempts to reach a channel.", [
  "delivered",
  "failed",
]);

const requests = new Histogram({
  name: `${PREFIX}api_request_duration_seconds`,
  help: "Time to answer an API request, by its method and status.",
  labelNames: ["method", "code"],
  buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
  registers: [instruments],
});

export function timeRequest(method: string, status: number, seconds: number): void {
  requests.observe({ method, code: status }, seconds);
}
