import { statSync } from "node:fs";
import { mkdir, open, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { freePort } from "../../support/product";
import { waitFor, type RunningProcess } from "../support/processes";
import { runFolder, startJava, writeSettings } from "./jvm";

/** Every test row holds this text, so that a stored row can be found and changed without breaking its format. */
export const MARKER = "PAYLOAD-";

export const celebornHome = process.env.CELEBORN_HOME;
export const NO_CELEBORN =
  "Set CELEBORN_HOME to an unpacked Celeborn binary release, 0.7.0 or later, with the Spark 4 and Flink 2.3 clients.";

export interface Celeborn {
  endpoint: string;
  /** Changes one byte of the first row in the largest file that the worker holds for this application. */
  damage(appId: string): Promise<void>;
  stop(): Promise<void>;
}

function inRelease(path: string): string {
  if (!celebornHome) throw new Error(NO_CELEBORN);
  return join(celebornHome, path);
}

export async function clientJar(engine: "spark" | "flink", version: string): Promise<string> {
  const prefix = `celeborn-client-${engine}-${version}-shaded`;
  const jar = (await readdir(inRelease(engine))).find((name) => name.startsWith(prefix));
  if (!jar) throw new Error(`${inRelease(engine)} has no ${prefix} jar.`);
  return inRelease(join(engine, jar));
}

async function damageFirstRow(folder: string): Promise<boolean> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const [largest] = paths.toSorted((a, b) => statSync(b).size - statSync(a).size);
  const position = (await readFile(largest)).indexOf(MARKER);
  if (position < 0) return false;
  const file = await open(largest, "r+");
  await file.write("X", position);
  await file.close();
  return true;
}

/** One master and one worker, on loopback. */
export async function startCeleborn(): Promise<Celeborn> {
  const folder = await runFolder("celeborn");
  const storage = join(folder, "storage");
  const port = await freePort();
  const endpoint = `127.0.0.1:${port}`;
  await mkdir(storage);
  const settings = {
    "celeborn.master.host": "127.0.0.1",
    "celeborn.master.port": port,
    "celeborn.master.endpoints": endpoint,
    "celeborn.master.http.host": "127.0.0.1",
    "celeborn.master.http.port": await freePort(),
    "celeborn.worker.http.host": "127.0.0.1",
    "celeborn.worker.http.port": await freePort(),
    "celeborn.worker.storage.dirs": storage,
    "celeborn.worker.storage.disk.reserve.size": "100m",
    "celeborn.worker.monitor.disk.enabled": false,
    "celeborn.worker.graceful.shutdown.enabled": false,
    "celeborn.metrics.enabled": false,
  };
  await writeSettings(join(folder, "celeborn-defaults.conf"), settings, " ");

  const startRole = (role: string, main: string): Promise<RunningProcess> =>
    startJava(role, folder, ["-cp", inRelease(`${role}-jars/*`), `org.apache.celeborn.service.deploy.${main}`], {
      CELEBORN_CONF_DIR: folder,
    });
  const master = await startRole("master", "master.Master");
  await master.waitForOutput(/Master started/);
  const worker = await startRole("worker", "worker.Worker");
  await worker.waitForOutput(/Register worker successfully/);

  return {
    endpoint,
    async damage(appId) {
      const files = join(storage, "celeborn-worker/shuffle_data", appId);
      await waitFor(`stored rows under ${files}`, () => damageFirstRow(files));
    },
    async stop() {
      await worker.stop();
      await master.stop();
      await rm(storage, { recursive: true, force: true });
    },
  };
}
