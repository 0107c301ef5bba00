import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { runCollector, type Collector } from "@/lib/collect/common/collector";
import type { CollectorOptions } from "@/lib/collect/common/options";
import { STANDARD_INPUT } from "./follow/inputs";
import { Positions } from "./follow/positions";
import { LogCollection, nameOf } from "./log-collection";
import { isTimeZone } from "./parse/log-clock";
import { summarise } from "./summary";
import { describeDelivery } from "@/lib/collect/common/wording";
import { settings } from "@/lib/settings";
import { UserError } from "@/lib/user-error";
import { serverAddress } from "@/lib/cli/server-address";

const POLL_MS = 1000;

interface Options extends CollectorOptions {
  timeZone?: string;
  broker?: string;
  appId?: string;
  queryLogLength?: number;
  fromStart?: boolean;
}

export async function collectLogs(files: string[], options: Options): Promise<void> {
  if (files.length === 0 && process.stdin.isTTY) throw new UserError("Name a log file, or pipe a log to this command.");
  if (options.timeZone !== undefined && !isTimeZone(options.timeZone)) {
    throw new UserError(`"${options.timeZone}" is not a time zone. Give one such as Europe/Berlin, UTC or UTC+2.`);
  }
  const paths = files.length > 0 ? files : [STANDARD_INPUT];
  if (!paths.some((path) => path === STANDARD_INPUT || existsSync(path))) {
    throw new UserError(`Cannot read ${paths.join(", ")}: there is no such file.`);
  }
  const watching = paths.map((path) => (path === STANDARD_INPUT ? nameOf(path) : resolve(path))).join(", ");
  await runCollector({ kind: "logs", options, watching }, (collector) => collect(collector, paths, options));
}

async function collect(collector: Collector, paths: string[], options: Options): Promise<void> {
  const { cluster, appId, queryLogLength, fromStart, dryRun } = options;
  const { timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC", broker = hostname() } = options;
  const reading = { timeZone, broker, appId, queryLogLength };
  // The defaults stay out of the scope, since a container has another host name after each restart.
  const scope = [cluster, options.timeZone, options.broker, appId, queryLogLength];
  const folder = join(settings().dataDir, "log-positions");
  const positions = dryRun ? null : new Positions(folder, [serverAddress().url, ...scope]);
  const collection = new LogCollection(collector, { ...reading, positions, fromStart, pollMs: POLL_MS });

  function report(): void {
    const { harvest, resumed } = collection;
    const defaultBroker = options.broker === undefined ? broker : undefined;
    const found = summarise(harvest, { timeZone, defaultBroker });
    const lines = [
      ...(resumed && harvest.counts.bytes === 0 && harvest.counts.queries === 0 ? ["Found nothing new."] : found),
      ...(resumed ? ["This run went on from where the last one stopped. --from-start reads everything again."] : []),
      ...(dryRun ? ["Nothing was sent, as this is a dry run."] : describeDelivery(collector.totals, cluster)),
    ];
    collector.note(lines.join("\n"));
  }

  await collection.run(paths, () => {
    report();
    collector.note("Waiting for more lines. Stop with Ctrl-C, or use --once to end here.");
  });
  report();
}
