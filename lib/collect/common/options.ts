import { InvalidArgumentError, type Command } from "commander";

const MAX_NAME_LENGTH = 512;

export interface CollectorOptions {
  cluster: string;
  once?: boolean;
  dryRun?: boolean;
  name?: string;
}

/** Adds the options that every collector takes. */
export function withCollectorOptions(command: Command): Command {
  return command
    .option("--cluster <name>", "the cluster that the records belong to", parseName, "default")
    .option("--once", "collect what is there now, then exit")
    .option("--dry-run", "print the records as NDJSON and send nothing")
    .option("--name <name>", "what the Sources page calls this collector (default: its host and input)", parseName);
}

export function parseName(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  if (text.length > MAX_NAME_LENGTH) {
    throw new InvalidArgumentError(`It must have at most ${MAX_NAME_LENGTH} characters.`);
  }
  return text;
}
