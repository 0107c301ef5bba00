import { Command, InvalidArgumentError } from "commander";
import { parseName, withCollectorOptions } from "@/lib/collect/common/options";

export const collectLogsCommand = withCollectorOptions(new Command("logs"))
  .description("read and follow Spark, Flink and Pinot logs")
  .argument("[files...]", "log files or folders, plain or compressed (default: standard input, also written -)")
  .option("--time-zone <zone>", "the zone of times that name none (default: this machine's)")
  .option("--broker <name>", "the Pinot broker that wrote the log (default: this machine's name)", parseName)
  .option("--app-id <id>", "the Spark or Flink application, for a log that does not name it", parseName)
  .option("--query-log-length <characters>", "the broker's pinot.broker.query.log.length, if set", parseLength)
  .option("--from-start", "read files from their start, not from where the last run stopped")
  .action(async (files, options) => (await import("@/lib/collect/logs/collect-logs")).collectLogs(files, options));

function parseLength(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}
