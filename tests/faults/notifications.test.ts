import { expect, onTestFinished, test } from "vitest";
import { startReceiver } from "../channels/receivers";
import { damagedShuffle } from "../incidents/signals";
import { createClient } from "../support/client";
import { scratchDatabase } from "../support/database";
import { startPostgres } from "../support/postgres";
import { serve } from "../support/product";

const TOKEN = "admin-token-of-the-test";
/** Longer than the lease that a killed server leaves behind. */
const eventually = { timeout: 90_000, interval: 100 };

/** A new database, and a way to start servers on it. */
async function deployment(onPostgres) {
  const postgres = onPostgres ? await startPostgres() : null;
  const database = await scratchDatabase(postgres?.url ?? "");
  const servers = [];
  onTestFinished(async () => {
    await Promise.all(servers.map((server) => server.stop("SIGKILL")));
    await database.remove();
    await postgres?.stop();
  });
  return async () => {
    const server = await serve({ ...database.env, SHUFFLEWATCH_ADMIN_TOKEN: TOKEN });
    servers.push(server);
    return { ...createClient(server.url, TOKEN), kill: () => server.stop("SIGKILL") };
  };
}

const eventsOf = (requests) => requests.map(({ json }) => `${json.type} ${json.data.id}`);
const drained = (api) => expect.poll(async () => (await api.list("/channels"))[0].pending, eventually).toBe(0);

test.each([
  ["the embedded database", false],
  ["Postgres", true],
])("on %s, a server killed before or during delivery loses no notification", async (_, onPostgres) => {
  const startServer = await deployment(onPostgres);
  const receiver = await startReceiver(() => new Promise(() => {}));
  const first = await startServer();
  await first.post("/channels", { kind: "webhook", name: "Pager", url: receiver.url });
  await first.ingest(damagedShuffle("being-sent"));
  await expect.poll(() => receiver.requests.length, eventually).toBe(1);
  await first.post(`/incidents/${receiver.requests[0].json.data.id}/resolve`);
  await first.ingest(damagedShuffle("only-committed"));
  await first.kill();

  const [unanswered] = receiver.requests.splice(0);
  receiver.answer = () => [200];
  const second = await startServer();
  await drained(second);
  const [{ id: committed }] = await second.list("/incidents", { state: "open" });
  const { id: beingSent } = unanswered.json.data;
  expect(eventsOf(receiver.requests)).toEqual([
    `incident.opened ${beingSent}`,
    `incident.opened ${committed}`,
    `incident.resolved ${beingSent}`,
  ]);
  expect(receiver.requests[0].headers["webhook-id"]).toBe(unanswered.headers["webhook-id"]);
});

test("two replicas that get the same evidence send each event once", async () => {
  const startServer = await deployment(true);
  const replicas = await Promise.all([startServer(), startServer()]);
  const receiver = await startReceiver();
  await replicas[0].post("/channels", { kind: "webhook", name: "Pager", url: receiver.url });

  // Eighteen events, which is too few for a digest.
  for (let app = 0; app < 9; app++) {
    await Promise.all(replicas.map((replica) => replica.ingest(damagedShuffle(`app-${app}`))));
    if (app % 2) await drained(replicas[0]);
  }
  const ids = (await replicas[1].list("/incidents")).map(({ id }) => id);
  for (const id of ids) await Promise.all(replicas.map((api) => api.request("POST", `/incidents/${id}/resolve`, {})));
  await drained(replicas[1]);

  expect(ids).toHaveLength(9);
  for (const id of ids) {
    const events = eventsOf(receiver.requests).filter((event) => event.endsWith(id));
    expect(events).toEqual([`incident.opened ${id}`, `incident.resolved ${id}`]);
  }
});
