import { Command } from "commander";
import type { CheckOptions } from "@/lib/migration/check/check";
import { withCheckpointOptions } from "./checkpoint-options";

export const checkCheckpointCommand = withCheckpointOptions(new Command("checkpoint"))
  .description("judge one Spark checkpoint; exits 1 if it is blocked, failed or unreadable")
  .argument("<dir>", "a path, or an s3a:, hdfs: or webhdfs: URI")
  .option("--plan <file>", "the declared next start, as JSON or CSV")
  .option("--running", "the query is running, so an open batch is no blocker")
  .option("--json", "print the verdict as JSON")
  .action(async (dir: string, options: CheckOptions & { json?: boolean }) => {
    const { checkCheckpoint, fails } = await import("@/lib/migration/check/check");
    const { describeCheck } = await import("@/lib/migration/check/describe");
    const result = await checkCheckpoint(dir, options);
    console.log(options.json ? JSON.stringify(result, null, 2) : describeCheck(result));
    if (fails(result)) process.exitCode = 1;
  });
