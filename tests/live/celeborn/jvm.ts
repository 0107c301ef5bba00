import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { run, start, type RunningProcess } from "../support/processes";

export const AGENT_FOLDER = resolve(import.meta.dirname, "../../../agent");
const OPENED_PACKAGES = [
  ...["lang", "lang.invoke", "lang.reflect", "io", "net", "nio", "text", "time"].map((name) => `java.${name}`),
  ...["util", "util.concurrent", "util.concurrent.atomic", "util.concurrent.locks"].map((name) => `java.${name}`),
  ...["jdk.internal.misc", "sun.nio.ch", "sun.nio.cs", "sun.net.util"],
];
/** Flink's default layout. */
const LOG_SETTINGS = `rootLogger.level = INFO
rootLogger.appenderRef.out.ref = out
appender.out.type = Console
appender.out.name = out
appender.out.layout.type = PatternLayout
appender.out.layout.pattern = %d{yyyy-MM-dd HH:mm:ss,SSS} %-5p %-60c %x - %m%n
`;

/** Several short-lived JVMs share a small machine. */
export const LIGHT_JVM = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"];
export const CELEBORN_ON_LOOPBACK = { CELEBORN_LOCAL_IP: "127.0.0.1", CELEBORN_LOCAL_HOSTNAME: "127.0.0.1" };

/** Where the agent sends, and with which token. */
export interface Target {
  url: string;
  token: string;
  cluster: string;
}

/** What a job computed, and what it logged. */
export interface JobRun {
  /** Null if the job failed. */
  result: string | null;
  appId: string;
  /** The output of the JVM that had the agent. */
  log: string;
  logFiles: Record<string, string>;
  seconds: number;
}

export function resultIn(job: RunningProcess): string | null {
  return /^RESULT (\S+)$/m.exec(job.output())?.[1] ?? null;
}

export async function buildAgent(): Promise<void> {
  await run("npm", ["run", "build:agent"], { cwd: AGENT_FOLDER });
}

export function agentFlag({ url, cluster }: Target): string {
  const jar = join(AGENT_FOLDER, "target/shufflewatch-agent.jar");
  return `-javaagent:${jar}=url=${url},cluster=${cluster}`;
}

/** A folder for one run's settings and logs, which stay for whoever has to explain a failure. */
export function runFolder(name: string): Promise<string> {
  return mkdtemp(join(tmpdir(), `shufflewatch-live-${name}-`));
}

export async function writeSettings(file: string, settings: object, separator: string): Promise<void> {
  const lines = Object.entries(settings).map(([key, value]) => `${key}${separator}${value}\n`);
  await writeFile(file, lines.join(""));
}

/** Starts a Java main class in `folder`, logging to `<name>.log` there. */
export async function startJava(
  name: string,
  folder: string,
  args: string[],
  env: Record<string, string | undefined> = {},
): Promise<RunningProcess> {
  const logSettings = join(folder, "log4j2.properties");
  await writeFile(logSettings, LOG_SETTINGS);
  const flags = [
    ...LIGHT_JVM,
    ...OPENED_PACKAGES.map((opened) => `--add-opens=java.base/${opened}=ALL-UNNAMED`),
    "-Xmx1g",
    "-Dio.netty.tryReflectionSetAccessible=true",
    `-Dlog4j.configurationFile=${logSettings}`,
    `-Djava.io.tmpdir=${folder}`,
  ];
  const logFile = join(folder, `${name}.log`);
  return start("java", [...flags, ...args], { cwd: folder, env: { ...CELEBORN_ON_LOOPBACK, ...env }, logFile });
}
