import { Command } from "commander";

export const checkShuffleCommand = new Command("shuffle")
  .description("judge shuffle reports; exits 1 on a mismatch")
  .argument("<file>", "NDJSON or a JSON array of records, such as downloaded evidence; may end in .gz")
  .option("--json", "print the verdicts as JSON")
  .action(async (file: string, options: { json?: boolean }) => {
    const { checkShuffles, exitCodeOf } = await import("@/lib/shuffle/check/check");
    const { describeCheck } = await import("@/lib/shuffle/check/describe");
    const result = await checkShuffles(file);
    for (const problem of result.rejected) console.error(problem);
    console.log(options.json ? JSON.stringify(result, null, 2) : describeCheck(result));
    process.exitCode = exitCodeOf(result);
  });
