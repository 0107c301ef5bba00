import { type Command, InvalidArgumentError, Option } from "commander";
import type { StorageOptions } from "@/lib/collect/checkpoints/open-storage";
import { type Mode, MODES } from "@/lib/migration/rules/scan";

export interface CheckpointOptions extends StorageOptions {
  mode?: Mode;
}

function parseHttpUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InvalidArgumentError("It must start with http:// or https://.");
  if (url.username || url.password) throw new InvalidArgumentError("Credentials belong in the environment.");
  return text;
}

/** What both commands that read checkpoints take. */
export function withCheckpointOptions(command: Command): Command {
  return command
    .addOption(new Option("--mode <mode>", "how the query runs, which its files do not show").choices(MODES))
    .option("--s3-endpoint <url>", "the address of an S3-compatible store", parseHttpUrl)
    .option("--webhdfs-url <url>", "the name node's HTTP address, for hdfs: URIs", parseHttpUrl);
}
