import { writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { freePort } from "../../support/product";
import { mavenClasspath } from "../support/maven";
import { run, type RunningProcess } from "../support/processes";
import { virtualenv } from "../support/python";
import { clientJar, MARKER, type Celeborn } from "./cluster";
import {
  AGENT_FOLDER,
  agentFlag,
  resultIn,
  runFolder,
  startJava,
  writeSettings,
  type JobRun,
  type Target,
} from "./jvm";

const FLINK_VERSION = "2.3.0";
const JOB_MANAGER = "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint";
const TASK_MANAGER = "org.apache.flink.runtime.taskexecutor.TaskManagerRunner";
const JOB_SOURCE = join(AGENT_FOLDER, "harness/FlinkJob.java");

const SHUFFLE_SETTINGS = {
  regular: {
    "shuffle-service-factory.class": "org.apache.celeborn.plugin.flink.RemoteShuffleServiceFactory",
    "execution.batch-shuffle-mode": "ALL_EXCHANGES_BLOCKING",
  },
  hybrid: {
    "taskmanager.network.hybrid-shuffle.external-remote-tier-factory.class":
      "org.apache.celeborn.plugin.flink.tiered.CelebornTierFactory",
    "execution.batch-shuffle-mode": "ALL_EXCHANGES_HYBRID_FULL",
    "jobmanager.partition.hybrid.partition-data-consume-constraint": "ALL_PRODUCERS_FINISHED",
  },
};

/** What Flink's start scripts would work out. */
const TASK_MANAGER_RESOURCES = {
  "taskmanager.numberOfTaskSlots": 4,
  "taskmanager.cpu.cores": 2,
  "taskmanager.memory.framework.heap.size": "128m",
  "taskmanager.memory.framework.off-heap.size": "128m",
  "taskmanager.memory.jvm-metaspace.size": "256m",
  "taskmanager.memory.task.heap.size": "512m",
  "taskmanager.memory.task.off-heap.size": "256m",
  "taskmanager.memory.network.min": "512m",
  "taskmanager.memory.network.max": "512m",
  "taskmanager.memory.managed.size": "1g",
  "taskmanager.memory.jvm-overhead.min": "192m",
  "taskmanager.memory.jvm-overhead.max": "192m",
};

export interface FlinkJob {
  shuffle: keyof typeof SHUFFLE_SETTINGS;
  rows: number;
  target: Target;
  damaged?: boolean;
}

/** Runs a batch job on a new JobManager and TaskManager. Its result has the form of runSpark's. */
export async function runFlink(celeborn: Celeborn, job: FlinkJob): Promise<JobRun> {
  const { sitePackages } = await virtualenv([`apache-flink-libraries==${FLINK_VERSION}`]);
  // Celeborn's client uses this library, and neither it nor Flink includes it.
  const metrics = await mavenClasspath(["io.dropwizard.metrics:metrics-core:4.2.25"], ["*:*"]);
  const folder = await runFolder(`flink-${job.shuffle}${job.damaged ? "-damaged" : ""}`);
  const jars = [join(sitePackages, "pyflink/lib/*"), metrics, await clientJar("flink", "2.3")];
  const classpath = [...jars, folder].join(delimiter);
  await run("javac", ["-proc:none", "-cp", classpath, "-d", folder, JOB_SOURCE]);
  const addresses = ["jobmanager.rpc.address", "jobmanager.bind-host", "taskmanager.host", "taskmanager.bind-host"];
  const settings = {
    ...Object.fromEntries([...addresses, "rest.address", "rest.bind-address"].map((key) => [key, "127.0.0.1"])),
    "jobmanager.rpc.port": await freePort(),
    "rest.port": await freePort(),
    ...TASK_MANAGER_RESOURCES,
    ...SHUFFLE_SETTINGS[job.shuffle],
    "execution.target": "remote",
    "execution.attached": true,
    "execution.runtime-mode": "BATCH",
    "pipeline.name": `live ${job.shuffle}`,
    "parallelism.default": 3,
    "execution.batch.adaptive.auto-parallelism.enabled": false,
    "celeborn.master.endpoints": celeborn.endpoint,
    "celeborn.client.shuffle.integrityCheck.enabled": true,
    "celeborn.client.shuffle.expired.checkInterval": "1s",
    "celeborn.client.flink.resultPartition.memory": "8m",
    "celeborn.client.flink.inputGate.memory": "8m",
  };
  await writeSettings(join(folder, "config.yaml"), settings, ": ");

  const started = performance.now();
  const env = { FLINK_CONF_DIR: folder, SHUFFLEWATCH_TOKEN: job.target.token };
  const launch = (name: string, args: string[]): Promise<RunningProcess> =>
    startJava(name, folder, ["-cp", classpath, ...args], env);
  const jobManager = await launch("jobmanager", [agentFlag(job.target), JOB_MANAGER, "-c", folder]);
  const taskManager = await launch("taskmanager", [TASK_MANAGER, "-c", folder]);
  let client: RunningProcess | undefined;
  let appId: string;
  try {
    await taskManager.waitForOutput(/Successful registration/);
    client = await launch("client", ["FlinkJob", String(job.rows), MARKER]);
    await client.waitForOutput(/Submitting job/);
    [, appId] = await jobManager.waitForOutput(/CelebornAppId: (\S+)/);
    if (job.damaged) await celeborn.damage(appId);
    await writeFile(join(folder, "go"), "");
    // After a failed check, a hybrid job hangs instead of failing.
    if (job.damaged && job.shuffle === "hybrid") await taskManager.waitForOutput(/Integrity check report failed/);
    else await Promise.all([client.exited, jobManager.waitForOutput(/Clear shuffleIds/)]);
  } finally {
    for (const running of [client, taskManager, jobManager]) await running?.stop();
  }
  const logFiles = { JobManager: join(folder, "jobmanager.log"), TaskManager: join(folder, "taskmanager.log") };
  return {
    appId,
    log: jobManager.output(),
    logFiles,
    result: resultIn(client),
    seconds: (performance.now() - started) / 1000,
  };
}
