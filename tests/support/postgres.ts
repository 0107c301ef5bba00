import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { freePort } from "./product";

const DEBIAN_VERSIONS = "/usr/lib/postgresql";

/** Debian keeps the server's programs off the PATH. */
const program = (name: string) =>
  existsSync(DEBIAN_VERSIONS) ? join(DEBIAN_VERSIONS, readdirSync(DEBIAN_VERSIONS).sort().at(-1)!, "bin", name) : name;

const idOfPostgres = (flag: string) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));

/** Neither Postgres nor PgBouncer runs as root. */
function ownFolder(parent: string) {
  const cwd = mkdtempSync(join(parent, "shufflewatch-postgres-"));
  if (process.getuid?.() !== 0) return { cwd };
  const owner = { uid: idOfPostgres("-u"), gid: idOfPostgres("-g") };
  chownSync(cwd, owner.uid, owner.gid);
  return { cwd, ...owner };
}

async function answers(connectionString: string) {
  const client = new pg.Client({ connectionString }).on("error", () => {});
  return client.connect().then(
    () => client.end().then(() => true),
    () => false,
  );
}

/** Starts a server again until it answers: one that follows a kill must outlast the old one's children. */
async function launch(start: () => ChildProcess, url: string, child = start()) {
  for (const deadline = Date.now() + 90_000; !(await answers(url)); await sleep(100)) {
    if (Date.now() > deadline) throw new Error(`Nothing answers at ${url}.`);
    if (child.exitCode !== null) child = start();
  }
  return child;
}

async function end(child: ChildProcess, signal: NodeJS.Signals) {
  if (child.kill(signal)) await once(child, "exit");
}

/** A real Postgres server on loopback, with its default settings, in a new folder under `parent`. */
export async function startPostgres(parent = tmpdir()) {
  const options = { ...ownFolder(parent), stdio: "ignore" } as const;
  execFileSync(program("initdb"), ["-D", ".", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"], options);
  const port = await freePort();
  const url = `postgresql://postgres@127.0.0.1:${port}/postgres`;
  const flags = ["-D", ".", "-h", "127.0.0.1", "-p", String(port), "-k", ""];
  const spawnServer = () => spawn(program("postgres"), flags, options);
  let server = await launch(spawnServer, url);
  return {
    url,
    /** Ends the server and its sessions with no warning, as a power cut would, and starts it again. */
    async crash() {
      const children = execFileSync("pgrep", ["-P", String(server.pid)], { encoding: "utf8" })
        .trim()
        .split("\n");
      await end(server, "SIGKILL");
      spawn("kill", ["-KILL", ...children], { stdio: "ignore" });
      server = await launch(spawnServer, url);
    },
    /** Starts the server again if it has given up, as its service manager would. */
    async revive() {
      server = await launch(spawnServer, url, server);
    },
    async stop() {
      await end(server, "SIGINT");
      rmSync(options.cwd, { recursive: true });
    },
  };
}

/** PgBouncer in transaction mode, in front of the database at `databaseUrl`. */
export async function startPgBouncer(databaseUrl: string) {
  const options = { ...ownFolder(tmpdir()), stdio: "ignore" } as const;
  const target = new URL(databaseUrl);
  const port = await freePort();
  const config = `[databases]\n* = host=${target.hostname} port=${target.port} user=${target.username}
[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\n`;
  writeFileSync(join(options.cwd, "pgbouncer.ini"), config);
  const url = Object.assign(target, { port }).href;
  const bouncer = await launch(() => spawn("pgbouncer", ["pgbouncer.ini"], options), url);
  return { url, stop: () => end(bouncer, "SIGTERM").then(() => rmSync(options.cwd, { recursive: true })) };
}
