import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export interface ProcessOptions {
  cwd?: string;
  /** Added to this process's environment. */
  env?: Record<string, string | undefined>;
  /** Receives a copy of the output. */
  logFile?: string;
}

export interface RunningProcess {
  pid: number | undefined;
  /** Standard output and standard error so far, interleaved. */
  output(): string;
  /** The exit code, or null when a signal ended the process. */
  exited: Promise<number | null>;
  /** The first match in the output. Fails, with the end of the output, if the process ends first. */
  waitForOutput(pattern: RegExp, timeoutMs?: number): Promise<RegExpMatchArray>;
  /** Ends the process and its children: SIGTERM first, SIGKILL after 20 seconds. */
  stop(): Promise<void>;
}

const PATIENCE_MS = 300_000;
const runningGroups = new Set<number>();

function signalGroup(pid: number | undefined, signal: NodeJS.Signals): void {
  if (pid === undefined || !runningGroups.has(pid)) return;
  try {
    process.kill(-pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

// A process group of its own does not get the terminal's Ctrl-C.
process.on("exit", () => runningGroups.forEach((pid) => signalGroup(pid, "SIGKILL")));
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

/** Polls until `probe` gives something truthy. A probe that throws counts as "not yet". */
export async function waitFor<T>(
  what: string,
  probe: () => T | Promise<T>,
  timeoutMs = PATIENCE_MS,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(250);
  }
  throw new Error(`Gave up waiting for ${what} after ${timeoutMs / 1000} s`, { cause });
}

/** Starts a program in its own process group, so that stopping a launcher script also stops its JVM. */
export function start(command: string, args: string[], options: ProcessOptions = {}): RunningProcess {
  const child = spawn(command, args, {
    cwd: options.cwd,
    env: { ...process.env, ...options.env },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  const { pid } = child;
  if (pid !== undefined) runningGroups.add(pid);
  let output = "";
  let ended = false;
  const record = (text: string): void => {
    output += text;
    if (options.logFile) appendFileSync(options.logFile, text);
  };
  child.stdout.setEncoding("utf8").on("data", record);
  child.stderr.setEncoding("utf8").on("data", record);
  child.on("error", (error) => record(error.message));
  const exited = new Promise<number | null>((resolve) =>
    child.on("close", (code) => {
      ended = true;
      if (pid !== undefined) runningGroups.delete(pid);
      resolve(code);
    }),
  );

  return {
    pid,
    exited,
    output: () => output,
    async waitForOutput(pattern, timeoutMs) {
      await waitFor(`${pattern} from ${command}`, () => ended || pattern.test(output), timeoutMs);
      const match = output.match(pattern);
      if (!match) throw new Error(`${command} ended without printing ${pattern}:\n${output.slice(-4000)}`);
      return match;
    },
    async stop() {
      signalGroup(pid, "SIGTERM");
      const timer = setTimeout(() => signalGroup(pid, "SIGKILL"), 20_000);
      await exited;
      clearTimeout(timer);
    },
  };
}

/** Runs a program to its end and gives its output. Fails unless it exits with 0. */
export async function run(command: string, args: string[], options: ProcessOptions = {}): Promise<string> {
  const child = start(command, args, options);
  const code = await child.exited;
  if (code !== 0) throw new Error(`${command} exited with ${code}:\n${child.output().slice(-4000)}`);
  return child.output();
}
