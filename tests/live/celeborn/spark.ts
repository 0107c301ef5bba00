import { mkdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { start } from "../support/processes";
import { pyspark } from "../support/python";
import { clientJar, MARKER, type Celeborn } from "./cluster";
import {
  agentFlag,
  CELEBORN_ON_LOOPBACK,
  LIGHT_JVM,
  resultIn,
  runFolder,
  writeSettings,
  type JobRun,
  type Target,
} from "./jvm";

export interface SparkJob {
  query: "grouping" | "skewed-join";
  rows: number;
  target: Target;
  damaged?: boolean;
  settings?: Record<string, string | boolean>;
}

/** Runs a PySpark job with one executor process. Its result is "rows,sum of ids,rows with the marker intact". */
export async function runSpark(celeborn: Celeborn, job: SparkJob): Promise<JobRun> {
  const spark = await pyspark();
  const client = await clientJar("spark", "4");
  // Executors write their logs under SPARK_HOME, so each run has its own.
  const folder = await runFolder(`spark-${job.query}${job.damaged ? "-damaged" : ""}`);
  for (const part of ["bin", "jars", "python"]) await symlink(join(spark.sparkHome, part), join(folder, part));
  await mkdir(join(folder, "events"));
  await writeFile(join(folder, "token"), `${job.target.token}\n`);
  const settings = {
    "spark.master": "local-cluster[1,2,1024]",
    "spark.ui.enabled": false,
    "spark.driver.host": "127.0.0.1",
    "spark.driver.extraClassPath": client,
    "spark.driver.extraJavaOptions": [...LIGHT_JVM, `${agentFlag(job.target)},tokenFile=token`].join(" "),
    "spark.executor.extraClassPath": client,
    "spark.executor.extraJavaOptions": LIGHT_JVM.join(" "),
    "spark.eventLog.enabled": true,
    "spark.eventLog.dir": join(folder, "events"),
    "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
    "spark.shuffle.manager": "org.apache.spark.shuffle.celeborn.SparkShuffleManager",
    "spark.celeborn.master.endpoints": celeborn.endpoint,
    "spark.celeborn.client.shuffle.integrityCheck.enabled": true,
    // A codec's own checksum would catch the damage first.
    "spark.celeborn.client.shuffle.compression.codec": "none",
    "spark.sql.shuffle.partitions": 6,
    "spark.sql.autoBroadcastJoinThreshold": -1,
    "spark.sql.adaptive.advisoryPartitionSizeInBytes": "256k",
    "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": "256k",
    ...job.settings,
  };
  await writeSettings(join(folder, "spark.conf"), settings, " ");

  const started = performance.now();
  const script = join(import.meta.dirname, "spark_job.py");
  const driver = start(
    join(folder, "bin/spark-submit"),
    ["--properties-file", "spark.conf", script, job.query, String(job.rows), MARKER],
    {
      cwd: folder,
      logFile: join(folder, "driver.log"),
      env: {
        ...spark.env,
        ...CELEBORN_ON_LOOPBACK,
        SPARK_HOME: folder,
        SPARK_SCALA_VERSION: "2.13",
      },
    },
  );
  try {
    await driver.waitForOutput(/^WRITTEN$/m);
    const [, appId] = await driver.waitForOutput(/with app ID (\S+)/);
    if (job.damaged) await celeborn.damage(appId);
    await writeFile(join(folder, "go"), "");
    await driver.exited;
    const logFiles = {
      driver: join(folder, "driver.log"),
      executor: join(folder, "work", appId, "0/stderr"),
      event: join(folder, "events"),
    };
    return {
      appId,
      log: driver.output(),
      logFiles,
      result: resultIn(driver),
      seconds: (performance.now() - started) / 1000,
    };
  } finally {
    await driver.stop();
  }
}
