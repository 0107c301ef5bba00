import { Command, InvalidArgumentError } from "commander";
import { type CollectorOptions, withCollectorOptions } from "@/lib/collect/common/options";
import { type CheckpointOptions, withCheckpointOptions } from "./checkpoint-options";

type Options = CollectorOptions & CheckpointOptions & { interval: number; depth: number };

const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };

export const collectCheckpointsCommand = withCheckpointOptions(withCollectorOptions(new Command("checkpoints")))
  .description("find Spark checkpoints and report them; it only reads")
  .argument("<uri...>", "checkpoints, or folders that hold some: paths, or s3a:, hdfs: or webhdfs: URIs")
  .option("--interval <seconds>", "how often to report each checkpoint", wholeNumber(1, 86_400), 30)
  .option("--depth <levels>", "how far under each folder to search", wholeNumber(0, 20), 4)
  .action(async (uris: string[], options: Options) => {
    const { openStorage } = await import("@/lib/collect/checkpoints/open-storage");
    const { collectCheckpoints } = await import("@/lib/collect/checkpoints/collect");
    const { runCollector } = await import("@/lib/collect/common/collector");
    const roots = await Promise.all(uris.map((uri) => openStorage(uri, options)));
    const settings = { intervalSeconds: options.interval, maxDepth: options.depth, mode: options.mode };
    const watching = roots.map(({ uri }) => uri).join(", ");
    await runCollector({ kind: "checkpoints", options, watching }, (collector) =>
      collectCheckpoints(collector, roots, settings),
    );
  });
