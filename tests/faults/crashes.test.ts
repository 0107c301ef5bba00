import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, type TestContext } from "vitest";
import { createClient } from "../support/client";
import { startPostgres } from "../support/postgres";
import { freePort, serve } from "../support/product";
import { seededRandom, shuffleRecords } from "../support/workload";
import { startLoad, TOKEN } from "./load";

const KILLS = Number(process.env.FAULT_KILLS ?? 50);
const random = seededRandom(7);
const aMoment = () => sleep((random() >>> 0) % 400);

/** A server under load, with all that it stores under `parent`. */
async function deploy(kind: string, parent = tmpdir()) {
  const postgres = kind === "Postgres" ? await startPostgres(parent) : undefined;
  const env = {
    PORT: String(await freePort()),
    SHUFFLEWATCH_ADMIN_TOKEN: TOKEN,
    SHUFFLEWATCH_DATA_DIR: mkdtempSync(join(parent, "shufflewatch-faults-")),
    DATABASE_URL: postgres?.url ?? "",
  };
  let server = await serve(env);
  onTestFinished(async () => {
    await server.stop();
    await postgres?.stop();
    rmSync(env.SHUFFLEWATCH_DATA_DIR, { recursive: true });
  });
  async function restart(signal: NodeJS.Signals) {
    const ended = await server.stop(signal);
    server = await serve(env);
    return ended;
  }
  return { url: server.url, postgres, restart, load: startLoad(server.url) };
}

/** Mounting takes root, and a container may forbid it even so. */
function smallDisk(context: TestContext) {
  const folder = mkdtempSync(join(tmpdir(), "shufflewatch-disk-"));
  onTestFinished(() => rmdirSync(folder));
  const { status, stderr } = spawnSync("mount", ["-t", "tmpfs", "-o", "size=300m,mode=777", "tmpfs", folder]);
  context.skip(status !== 0, `cannot mount a small file system: ${stderr}`);
  onTestFinished(() => void execFileSync("umount", ["--lazy", folder]));
  return folder;
}

describe.each(["the embedded database", "Postgres"])("on %s", (kind) => {
  test(`${KILLS} kills of the server lose nothing`, async () => {
    const { load, restart } = await deploy(kind);
    for (let kill = 0; kill < KILLS; kill++) {
      await load.flowing().then(aMoment);
      await restart("SIGKILL");
    }
    await load.verify(`${KILLS} kills on ${kind}`);
  });

  test("SIGTERM ends it cleanly, and a body cut short stores nothing", async () => {
    const { url, load, restart } = await deploy(kind);
    const lines = [...shuffleRecords({ cluster: "cut", appId: "app", mappers: 5, partitions: 5 })].map(
      (record) => `${JSON.stringify(record)}\n`,
    );
    const head = `POST /api/v1/ingest HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${TOKEN}\r\nContent-Type: application/x-ndjson\r\n`;
    for (const whole of lines.keys()) {
      const socket = connect(Number(new URL(url).port), "127.0.0.1");
      socket.write(`${head}Content-Length: ${lines.join("").length}\r\n\r\n${lines.slice(0, whole).join("")}`);
      await sleep(30);
      await once(socket.destroy(), "close");
    }
    await load.flowing();
    expect(await restart("SIGTERM")).toMatchObject({ code: 0, stderr: "" });
    expect((await createClient(url, TOKEN).request("GET", "/shuffles/cut/app/0")).status).toBe(404);
    await load.verify(`SIGTERM and cut bodies on ${kind}`);
  });

  test("it recovers from a full disk once there is room", async (context) => {
    const disk = smallDisk(context);
    const { load, postgres } = await deploy(kind, disk);
    await load.flowing();
    const ballast = join(disk, "ballast");
    expect(() => writeFileSync(ballast, Buffer.alloc(300 * 2 ** 20))).toThrow(/ENOSPC/);
    await expect.poll(() => load.tally.failedAttempts, { timeout: 120_000 }).toBeGreaterThan(20);
    rmSync(ballast);
    await postgres?.revive();
    await load.flowing();
    await load.verify(`a full disk on ${kind}`);
  });
});

test("it recovers by itself each time Postgres is killed", async () => {
  const { load, postgres } = await deploy("Postgres");
  const crashes = Math.ceil(KILLS / 5);
  for (let crash = 0; crash < crashes; crash++) {
    await load.flowing().then(aMoment);
    await postgres!.crash();
  }
  await load.flowing();
  await load.verify(`${crashes} kills of Postgres`);
});
