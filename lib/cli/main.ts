import { Command, CommanderError } from "commander";
import { UserError } from "@/lib/user-error";
import packageJson from "@/package.json";
import { checkCheckpointCommand } from "./check-checkpoint";
import { checkShuffleCommand } from "./check-shuffle";
import { collectCheckpointsCommand } from "./collect-checkpoints";
import { collectLogsCommand } from "./collect-logs";
import { demoCommand } from "./demo";
import { exportCommand } from "./export";
import { importCommand } from "./import";
import { rejudgeCommand } from "./rejudge";
import { collectPinotCommand } from "./collect-pinot";
import { serveCommand } from "./serve";
import { signInCommand } from "./sign-in";

/** 1 is left for a check that found something wrong. */
const COULD_NOT_RUN = 2;

// Each command imports what it needs when it runs, so that none waits for another's libraries.
const program = new Command("shufflewatch").description(packageJson.description).version(packageJson.version);
for (const command of [serveCommand, demoCommand, signInCommand, exportCommand, importCommand, rejudgeCommand])
  program.addCommand(command);

const check = program.command("check").description("judge evidence with no server");
check.addCommand(checkShuffleCommand);
check.addCommand(checkCheckpointCommand);

const collect = program.command("collect").description("send reports from logs, Pinot or checkpoints");
collect.addCommand(collectPinotCommand);
collect.addCommand(collectLogsCommand);
collect.addCommand(collectCheckpointsCommand);

function throwOnUsageErrors(command: Command): void {
  command.exitOverride().commands.forEach(throwOnUsageErrors);
}

try {
  throwOnUsageErrors(program);
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode && COULD_NOT_RUN);
  console.error(error instanceof UserError ? error.message : error);
  process.exit(COULD_NOT_RUN);
}
