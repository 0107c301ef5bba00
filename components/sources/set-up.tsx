"use client";

import type { ReactNode } from "react";
import { AppLink, Card, CodeBlock, Notice, shellQuote, Tabs } from "@/components/ui";
import { useRealCluster } from "./real-cluster";

const AGENT_FLAG = "-javaagent:/opt/shufflewatch-agent.jar";
const CHECK_KEY = "celeborn.client.shuffle.integrityCheck.enabled";
/** The agent's options are separated by commas, inside flags that Spark and Flink split on spaces. */
const SAFE_IN_FLAG = /^[\w.:-]+$/;

interface Target {
  url: string;
  cluster: string;
}

export function SetUp(): ReactNode {
  const target = { url: window.location.origin, cluster: useRealCluster() ?? "default" };
  const tabs = [
    { value: "celeborn", label: "Celeborn", content: <Celeborn {...target} /> },
    { value: "pinot", label: "Pinot", content: <Pinot {...target} /> },
    { value: "checkpoints", label: "Checkpoints", content: <Checkpoints {...target} /> },
    { value: "logs", label: "Logs", content: <Logs {...target} /> },
  ];
  const description = (
    <>
      Each needs a token with the ingest scope, which you can make under{" "}
      <AppLink href="/settings?tab=tokens" className="link">
        Settings
      </AppLink>
      .
    </>
  );
  return (
    <Card title="Set up a source" description={description}>
      <Tabs label="Kind of source" param="setup" tabs={tabs} />
    </Card>
  );
}

function Celeborn({ url, cluster }: Target): ReactNode {
  const fitsFlag = SAFE_IN_FLAG.test(cluster);
  const flag = `${AGENT_FLAG}=url=${url},${fitsFlag ? `cluster=${cluster},` : ""}tokenFile=/etc/shufflewatch/token`;
  const spark = [`--conf spark.${CHECK_KEY}=true`, `--conf ${shellQuote(`spark.driver.extraJavaOptions=${flag}`)}`];
  return (
    <>
      <Notice tone="info" title="Celeborn's integrity check is off by default">
        The settings below turn it on. It needs a Celeborn client of 0.6.2 or later for Spark, and 0.7.0 or later for
        Flink. Without it, shuffles show as unchecked. On Flink, Celeborn 0.7.0 checks reads only with hybrid shuffle,
        so regular shuffles stay unverified.
      </Notice>
      <p>
        Build the agent in a checkout of shufflewatch. Put the jar, and a file that holds the token, where the Spark
        driver or Flink JobManager runs. Executors and Celeborn itself need nothing.
      </p>
      <CodeBlock
        label="Build the agent"
        code={"npm run build:agent\ncp agent/target/shufflewatch-agent.jar /opt/shufflewatch-agent.jar"}
      />
      <CodeBlock label="Spark: add to spark-submit" code={spark.join(" \\\n")} />
      <CodeBlock label="Flink: add to config.yaml" code={`${CHECK_KEY}: true\nenv.java.opts.jobmanager: ${flag}`} />
      {!fitsFlag && (
        <CodeBlock label="In the environment of that JVM" code={`export SHUFFLEWATCH_CLUSTER=${shellQuote(cluster)}`} />
      )}
    </>
  );
}

function Pinot(target: Target): ReactNode {
  return (
    <>
      <p>
        Run one collector for each Pinot cluster. It only reads: segment metadata from the controller, and probes of
        each broker. If Pinot asks for credentials, set <code>PINOT_TOKEN</code>, or <code>PINOT_USER</code> and{" "}
        <code>PINOT_PASSWORD</code>.
      </p>
      <CodeBlock label="Segments and probes" code={collect(target, "pinot", "http://pinot-controller:9000")} />
      <CodeBlock
        label="Queries: run beside each broker"
        code={collect(target, "logs", "--broker Broker_pinot-broker-0_8099 /opt/pinot/logs/pinot-all.log")}
      />
    </>
  );
}

function Checkpoints(target: Target): ReactNode {
  return (
    <>
      <p>
        Name a checkpoint, or a root with many under it, on local disk, S3 or WebHDFS. The collector only reads, and is
        safe beside a running query. Start it before an upgrade, so that it sees both sides before Spark purges them.
      </p>
      <CodeBlock label="Watch checkpoints" code={collect(target, "checkpoints", "s3://bucket/checkpoints")} />
    </>
  );
}

function Logs(target: Target): ReactNode {
  return (
    <>
      <p>
        Logs need no change to a job whose check is on, but they are weaker evidence than the agent&apos;s reports: they
        show that a read failed, not which mapper&apos;s output was at fault, nor what was never read.
      </p>
      <CodeBlock label="Follow files or folders" code={collect(target, "logs", "/var/log/spark/driver.log")} />
      <CodeBlock
        label="Read a finished application"
        code={collect(target, "logs", "--once", 'yarn logs -applicationId "$APP_ID" | ')}
      />
    </>
  );
}

function collect({ url, cluster }: Target, collector: string, rest: string, before = ""): string {
  return [
    `export SHUFFLEWATCH_URL=${shellQuote(url)} SHUFFLEWATCH_TOKEN='your token'`,
    `${before}shufflewatch collect ${collector} --cluster ${shellQuote(cluster)} ${rest}`,
  ].join("\n");
}
