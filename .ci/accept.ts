// Runs a black-box suite against the built product: accept.ts embedded|postgres|replicas RUNNER [ARGUMENT…]
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { scratchDatabase } from "@/tests/support/database";
import { startPgBouncer } from "@/tests/support/postgres";
import { serve } from "@/tests/support/product";

/** Sends each request to the next server in turn. */
async function balance(urls: string[]): Promise<string> {
  let turn = 0;
  // A suite may spend longer than the default five seconds on a body, and then reuse its connection.
  const balancer = createServer({ keepAliveTimeout: 65_000 }, (incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const forwarded = request(urls[turn++ % urls.length] + url, { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await once(balancer.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(balancer.address() as AddressInfo).port}`;
}

const [deployment, ...runner] = process.argv.slice(2);
const server = deployment === "embedded" ? "" : process.env.TEST_DATABASE_URL;
if (server === undefined) throw new Error("Set TEST_DATABASE_URL, or run this under with-postgres.ts.");

const database = await scratchDatabase(server);
const bouncer = deployment === "replicas" ? await startPgBouncer(database.env.DATABASE_URL) : undefined;
const env = { ...database.env, SHUFFLEWATCH_ADMIN_TOKEN: randomUUID(), ...(bouncer && { DATABASE_URL: bouncer.url }) };
// Started together, so that they also race to migrate.
const replicas = await Promise.all(bouncer ? [serve(env), serve(env)] : [serve(env)]);
const url = bouncer ? await balance(replicas.map(({ url }) => url)) : replicas[0].url;

const suites = spawn(process.execPath, runner, {
  env: { ...process.env, ...env, SHUFFLEWATCH_URL: url },
  stdio: "inherit",
});
const [code] = await once(suites, "exit");

for (const replica of replicas) process.stderr.write((await replica.stop()).stderr);
await bouncer?.stop();
await database.remove();
process.exit(code ?? 1);
