// The built product in a process of its own, and load for it.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { runsOf } from "@/lib/shuffle/rules/runs";
import { createClient, type Client } from "@/tests/support/client";
import { scratchDatabase } from "@/tests/support/database";
import { startPostgres } from "@/tests/support/postgres";
import { serve } from "@/tests/support/product";
import { seconds } from "./measure";

export interface Postgres extends AsyncDisposable {
  url: string;
}

/** The server at TEST_DATABASE_URL, or else a new one with default settings. */
export async function openPostgres(): Promise<Postgres> {
  const given = process.env.TEST_DATABASE_URL;
  const { url, stop } = given ? { url: given, stop: async () => {} } : await startPostgres();
  return { url, [Symbol.asyncDispose]: stop };
}

export interface Bench extends AsyncDisposable {
  api: Client;
  pid: number;
  /** Reaches the product's own database. It cannot on the embedded one. */
  pool: pg.Pool;
  /** The most memory that the server has held. Linux only. */
  peakMegabytes(): number;
}

/** Starts the product on an empty database: on `postgres`, or the embedded one without it. */
export async function startProduct(postgres?: Postgres, settings: Record<string, string> = {}): Promise<Bench> {
  const database = await scratchDatabase(postgres?.url ?? "");
  const token = randomUUID();
  const server = await serve({ ...database.env, SHUFFLEWATCH_ADMIN_TOKEN: token, ...settings });
  const pool = new pg.Pool({ connectionString: database.env.DATABASE_URL });
  return {
    api: createClient(server.url, token),
    pid: server.pid,
    pool,
    peakMegabytes: () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))![1]) / 1024,
    async [Symbol.asyncDispose](): Promise<void> {
      await pool.end();
      process.stderr.write((await server.stop()).stderr);
      await database.remove();
    },
  };
}

/** JSON bodies of `size` records each, made ahead so that making them is not timed. */
export function* bodiesOf(records: Iterable<object>, size: number): Generator<Buffer> {
  for (const batch of runsOf(records, () => 1, size)) yield Buffer.from(JSON.stringify(batch));
}

const agent = new Agent({ keepAlive: true });

/** On node:http, since `fetch` would cost the client more than a small request costs the server. */
export function post(url: string, token: string, body: Buffer): Promise<{ status: number; text: string }> {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  return new Promise((resolve, reject) =>
    request(url, { method: "POST", agent, headers }, (reply) =>
      text(reply).then((answer) => resolve({ status: reply.statusCode!, text: answer }), reject),
    )
      .on("error", reject)
      .end(body),
  );
}

/** Posts every body from several clients at once, and gives the seconds it took. Nothing may be rejected. */
export function postAll(
  { url, token }: { url: string; token: string },
  bodies: Iterable<Buffer>,
  clients = 8,
): Promise<number> {
  const pending = bodies[Symbol.iterator]();
  async function client(): Promise<void> {
    for (let next = pending.next(); !next.done; next = pending.next()) {
      let reply;
      while ((reply = await post(`${url}/api/v1/ingest`, token, next.value)).status === 503) await sleep(50);
      if (reply.status !== 200 || !reply.text.includes('"rejected":[]')) throw new Error(reply.text.slice(0, 500));
    }
  }
  return seconds(() => Promise.all(Array.from({ length: clients }, client)));
}
