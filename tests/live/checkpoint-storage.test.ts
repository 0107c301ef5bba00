import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { CreateBucketCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import pLimit from "p-limit";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";

import { discover } from "@/lib/collect/checkpoints/discover";
import { openStorage } from "@/lib/collect/checkpoints/open-storage";
import { Watch } from "@/lib/collect/checkpoints/watch";

import { filesOf, judgeScans, planOf, v1 } from "../migration/checkpoints";
import { freePort } from "../support/product";
import { cachedFolder } from "./support/cache";
import { mavenClasspath } from "./support/maven";
import { run, start, waitFor } from "./support/processes";

const HOST = "127.0.0.1";
const PORTS = await Promise.all(Array.from({ length: 8 }, freePort));
const CHECKPOINTS = {
  "team a/upgraded": filesOf("constructed/upgrade-named-then-running"),
  "team a/partial": filesOf("constructed/upgrade-source-dir-partial"),
  "empty-file": filesOf("constructed/damaged-empty-latest"),
  stateful: filesOf("real/v1-stateful"),
};
// More than one page of an S3 listing, in which batch 999 sorts last.
const LONG_LOG = Object.fromEntries(
  Array.from({ length: 1100 }, (_, batch) => [`offsets/${batch}`, v1([String(batch)])]),
);

const folder = mkdtempSync(join(tmpdir(), "shufflewatch-storage-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const upload = (checkpoints, put) =>
  pLimit(8).map(
    Object.entries(checkpoints).flatMap(([root, files]) =>
      Object.entries(files).map(([path, text]) => [`jobs/${root}/${path}`, text ?? ""]),
    ),
    ([path, text]) => put(path, text),
  );

const search = (storage) => discover(storage, 4, new AbortController().signal, () => {});

async function expectSameVerdicts(storage) {
  const { paths, problems } = await search(storage);
  expect(problems).toEqual([]);
  expect(paths).toEqual(expect.arrayContaining(Object.keys(CHECKPOINTS)));
  const plan = planOf(["payments", "refunds", "adjustments"]);
  for (const [path, files] of Object.entries(CHECKPOINTS)) {
    const sighting = await new Watch(storage, path, 1000).scan(0);
    expect(judgeScans([sighting.files], plan)).toEqual(judgeScans([files], plan));
  }
  expect(await storage.read("stateful/offsets/99", 100)).toBeNull();
}

describe("S3, on SeaweedFS", () => {
  const s3Endpoint = `http://${HOST}:${PORTS[6]}`;
  const credentials = { accessKeyId: "live-test", secretAccessKey: "live-test-secret" };
  let weed;

  beforeAll(async () => {
    vi.stubEnv("AWS_ACCESS_KEY_ID", credentials.accessKeyId);
    vi.stubEnv("AWS_SECRET_ACCESS_KEY", credentials.secretAccessKey);
    vi.stubEnv("AWS_PROFILE", undefined);
    vi.stubEnv("AWS_EC2_METADATA_DISABLED", "true");
    const installed = await cachedFolder("conda", ["seaweedfs=4.18"], (target) =>
      run("micromamba", ["create", "-y", "-q", "-p", join(target, "env"), "-c", "conda-forge", "seaweedfs=4.18"]),
    );
    const identity = {
      name: "test",
      credentials: [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }],
      actions: ["Admin", "Read", "List", "Write"],
    };
    writeFileSync(join(folder, "s3.json"), JSON.stringify({ identities: [identity] }));
    const ports = ["master", "volume", "filer", "s3"].flatMap((part, at) => [
      `-${part}.port=${PORTS[2 * at]}`,
      `-${part}.port.grpc=${PORTS[2 * at + 1]}`,
    ]);
    const flags = [
      `-ip=${HOST}`,
      `-ip.bind=${HOST}`,
      "-master.telemetry=false",
      "-master.volumeSizeLimitMB=64",
      "-s3",
      "-s3.port.iceberg=0",
    ];
    weed = start(
      join(installed, "env/bin/weed"),
      ["server", `-dir=${folder}`, "-s3.config=s3.json", ...flags, ...ports],
      { cwd: folder },
    );

    const client = new S3Client({ endpoint: s3Endpoint, forcePathStyle: true, region: "us-east-1", credentials });
    await waitFor("SeaweedFS", () => client.send(new CreateBucketCommand({ Bucket: "lake" })), 120_000);
    await upload({ ...CHECKPOINTS, long: LONG_LOG }, (Key, Body) =>
      client.send(new PutObjectCommand({ Bucket: "lake", Key, Body })),
    );
  });
  afterAll(async () => {
    vi.unstubAllEnvs();
    await weed?.stop();
  });

  test("gives the verdicts of the same files on disk", async () => {
    await expectSameVerdicts(await openStorage("s3a://lake/jobs/", { s3Endpoint }));
  });

  test("follows a listing over several pages", async () => {
    const { files } = await new Watch(await openStorage("s3a://lake/jobs", { s3Endpoint }), "long", 1000).scan(0);
    const { facts } = judgeScans([files]);
    expect(facts.offsetBatches).toHaveLength(1100);
    expect(facts.offsets).toEqual({ 0: "1099" });
  });

  test("reports a wrong secret as a problem", async () => {
    vi.stubEnv("AWS_SECRET_ACCESS_KEY", "wrong");
    const { paths, problems } = await search(await openStorage("s3a://lake/jobs", { s3Endpoint }));
    expect({ paths, problems }).toEqual({ paths: [], problems: [expect.stringMatching(/Cannot list.*signature/i)] });
  });
});

describe("WebHDFS, on Hadoop", () => {
  const webhdfsUrl = `http://${HOST}:${PORTS[1]}`;
  const nodes = [];

  beforeAll(async () => {
    // The nodes do not start without their web pages, which only the tests jar holds.
    const classpath = await mavenClasspath(
      ["common", "hdfs", "hdfs-client"]
        .map((part) => `org.apache.hadoop:hadoop-${part}:3.4.2`)
        .concat("org.apache.hadoop:hadoop-hdfs:3.4.2:tests"),
    );
    const settings = {
      "hadoop.tmp.dir": join(folder, "hadoop"),
      "fs.defaultFS": `hdfs://${HOST}:${PORTS[0]}`,
      "dfs.replication": 1,
      "dfs.permissions.enabled": false,
      "dfs.namenode.http-address": `${HOST}:${PORTS[1]}`,
      "dfs.datanode.hostname": HOST,
      "dfs.datanode.address": `${HOST}:${PORTS[2]}`,
      "dfs.datanode.http.address": `${HOST}:${PORTS[3]}`,
      "dfs.datanode.ipc.address": `${HOST}:${PORTS[4]}`,
      "dfs.datanode.http.internal-proxy.port": PORTS[5],
    };
    const properties = Object.entries(settings).map(
      ([name, value]) => `<property><name>${name}</name><value>${value}</value></property>`,
    );
    writeFileSync(join(folder, "core-site.xml"), `<configuration>${properties.join("")}</configuration>`);
    writeFileSync(join(folder, "hdfs-site.xml"), `<configuration>${properties.join("")}</configuration>`);
    const java = (node) => [
      "-Xmx512m",
      "-XX:TieredStopAtLevel=1",
      "--add-opens=java.base/java.lang=ALL-UNNAMED",
      "-cp",
      `${folder}:${classpath}`,
      `org.apache.hadoop.hdfs.server.${node}`,
    ];
    await run("java", [...java("namenode.NameNode"), "-format", "-force"]);
    nodes.push(start("java", java("namenode.NameNode")), start("java", java("datanode.DataNode")));

    // A data node answers every upload with "100 Continue", which fetch refuses.
    const put = (path, text) =>
      run("curl", [
        "-sSfL",
        "-X",
        "PUT",
        "--data-raw",
        text,
        `${webhdfsUrl}/webhdfs/v1/${encodeURI(path)}?op=CREATE&overwrite=true`,
      ]);
    await waitFor("a data node", () => put("ready", "yes").then(() => true), 120_000);
    await upload(CHECKPOINTS, put);
  });
  afterAll(() => Promise.all(nodes.map((node) => node.stop())));

  test("gives the verdicts of the same files on disk", async () => {
    await expectSameVerdicts(await openStorage("hdfs://warehouse/jobs", { webhdfsUrl }));
  });
});
