import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { freePort } from "../../support/product";
import { mavenClasspath } from "./maven";
import { run, start, type RunningProcess } from "./processes";

/** An unpacked Pinot release. Maven Central has Pinot's broker and controller, but not its server. */
export const PINOT_HOME = process.env.PINOT_HOME;

const HOST = "127.0.0.1";
const HARNESS = resolve(import.meta.dirname, "../../../agent/harness/PinotServices.java");
const JAVA = ["-Xmx600m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Duser.timezone=UTC"];
const OPENS = ["nio", "lang", "util", "lang.reflect"].map((name) => `--add-opens=java.base/java.${name}=ALL-UNNAMED`);

/** Queries are logged in the layout that Pinot ships with. */
const LOGGING = {
  "appender.out.type": "Console",
  "appender.out.name": "out",
  "appender.out.layout.type": "PatternLayout",
  "appender.out.layout.pattern": "%d{yyyy/MM/dd HH:mm:ss.SSS} %p [%c{1}] [%t] %m%n",
  rootLogger: "warn, out",
  "logger.queries.name": "org.apache.pinot.broker.querylog.QueryLogger",
  "logger.queries.level": "debug",
};

export interface PinotBroker {
  name: string;
  url: string;
  /** Since its last start. */
  log(): string;
  restart(): Promise<void>;
}

type Settings = Record<string, string | number | boolean>;

/** One ZooKeeper and one Kafka, and any number of Pinot clusters on them. */
export class PinotDeployment {
  zookeeper = "";
  kafka = "";
  private folder = "";
  private kafkaClasspath = "";
  private files = 0;
  private readonly processes: RunningProcess[] = [];

  async start(): Promise<void> {
    this.folder = await mkdtemp(join(tmpdir(), "shufflewatch-pinot-"));
    this.kafkaClasspath = await mavenClasspath(["org.apache.kafka:kafka_2.13:3.9.2", "org.slf4j:slf4j-simple:1.7.36"]);
    const clientPort = await freePort();
    this.zookeeper = `${HOST}:${clientPort}`;
    const zookeeper = {
      dataDir: join(this.folder, "zookeeper"),
      clientPort,
      clientPortAddress: HOST,
      forceSync: "no",
      maxClientCnxns: 0,
      "admin.enableServer": false,
    };
    await this.java(
      ["-cp", this.kafkaClasspath, "org.apache.zookeeper.server.ZooKeeperServerMain", await this.properties(zookeeper)],
      /Snapshotting/,
    );
    this.kafka = `${HOST}:${await freePort()}`;
    const kafka = {
      "zookeeper.connect": `${this.zookeeper}/kafka`,
      listeners: `PLAINTEXT://${this.kafka}`,
      "log.dirs": join(this.folder, "kafka"),
      "num.partitions": 2,
      "offsets.topic.replication.factor": 1,
    };
    await this.java(
      ["-cp", this.kafkaClasspath, "kafka.Kafka", await this.properties(kafka)],
      /KafkaServer id=\d+\] started/,
    );
  }

  async stop(): Promise<void> {
    for (const running of this.processes.toReversed()) await running.stop();
    await rm(this.folder, { recursive: true, force: true });
  }

  /** Spreads the rows over both partitions of the topic, which is made if need be. */
  async publish(topic: string, rows: object[]): Promise<void> {
    const file = await this.write(rows.map((row, i) => `${i}\t${JSON.stringify(row)}`).join("\n"));
    const producer = [
      "java",
      ...JAVA,
      "-cp",
      this.kafkaClasspath,
      "kafka.tools.ConsoleProducer",
      "--bootstrap-server",
      this.kafka,
      "--topic",
      topic,
      "--property",
      "parse.key=true",
    ];
    await run("sh", ["-c", '"$@" < "$0"', file, ...producer]);
  }

  /** Starts a controller and a server, and gives the controller's URL. */
  async startCluster(cluster: string): Promise<string> {
    const port = await freePort();
    const controller = {
      "controller.host": HOST,
      "controller.port": port,
      "controller.access.protocols": "http",
      "controller.access.protocols.http.host": HOST,
      "controller.access.protocols.http.port": port,
      "controller.data.dir": join(this.folder, cluster, "controller"),
      "controller.local.temp.dir": join(this.folder, cluster, "temp"),
    };
    const server = {
      "pinot.server.netty.host": HOST,
      "pinot.server.netty.port": await freePort(),
      "pinot.server.adminapi.port": await freePort(),
      "pinot.server.grpc.enable": false,
      "pinot.query.server.port": await freePort(),
      "pinot.query.runner.port": await freePort(),
      "pinot.server.instance.dataDir": join(this.folder, cluster, "data"),
      "pinot.server.instance.segmentTarDir": join(this.folder, cluster, "tars"),
    };
    await this.pinot(cluster, {
      "controller.ControllerStarter": controller,
      "server.starter.helix.HelixServerStarter": server,
    });
    return `http://${HOST}:${port}`;
  }

  async startBroker(cluster: string, remoteClusters: string[] = []): Promise<PinotBroker> {
    const port = await freePort();
    const starter = `broker.broker.helix.${remoteClusters.length > 0 ? "MultiCluster" : ""}HelixBrokerStarter`;
    const settings = {
      "pinot.broker.hostname": HOST,
      "pinot.broker.client.queryPort": port,
      "pinot.broker.timeoutMs": 60_000,
      "pinot.broker.delayShutdownTimeMs": 0,
      "pinot.query.runner.port": await freePort(),
      "pinot.remote.cluster.names": remoteClusters.join(),
      ...Object.fromEntries(remoteClusters.map((name) => [`pinot.remote.zk.server.${name}`, this.zookeeper])),
    };
    let running = await this.pinot(cluster, { [starter]: settings });
    const restart = async (): Promise<void> => {
      await running.stop();
      running = await this.pinot(cluster, { [starter]: settings });
    };
    return { name: `Broker_${HOST}_${port}`, url: `http://${HOST}:${port}`, log: () => running.output(), restart };
  }

  private async pinot(cluster: string, services: Record<string, Settings>): Promise<RunningProcess> {
    const args = [
      ...OPENS,
      "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
      `-Dplugins.dir=${PINOT_HOME}/plugins`,
      `-Dlog4j2.configurationFile=${await this.properties(LOGGING)}`,
      "-cp",
      `${PINOT_HOME}/lib/*`,
      HARNESS,
    ];
    // Without the last setting, Pinot looks for its own address by opening a socket towards a public one.
    const common = {
      "pinot.cluster.name": cluster,
      "pinot.zk.server": this.zookeeper,
      "pinot.set.instance.id.to.hostname": true,
    };
    for (const [starter, settings] of Object.entries(services)) {
      args.push(`org.apache.pinot.${starter}`, await this.properties({ ...common, ...settings }));
    }
    return this.java(args, /Pinot is ready/);
  }

  private async java(args: string[], ready: RegExp): Promise<RunningProcess> {
    const running = start("java", [...JAVA, ...args], {
      cwd: this.folder,
      logFile: join(this.folder, `${this.processes.length}.log`),
    });
    this.processes.push(running);
    await running.waitForOutput(ready);
    return running;
  }

  private properties(settings: Settings): Promise<string> {
    return this.write(
      Object.entries(settings)
        .map((entry) => entry.join("="))
        .join("\n"),
    );
  }

  /** Gives the path of a new file, which lasts as long as the deployment. */
  async write(text: string): Promise<string> {
    const file = join(this.folder, `${this.files++}.properties`);
    await writeFile(file, text);
    return file;
  }
}
