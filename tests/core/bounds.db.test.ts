import { afterAll, expect, test } from "vitest";
import { createClient } from "../support/client";
import { scratchDatabase } from "../support/database";
import { OVERSIZED } from "../support/oversized";
import { serve } from "../support/product";
import { range, shuffleRecords } from "../support/workload";

const database = await scratchDatabase();
const server = await serve({
  ...database.env,
  SHUFFLEWATCH_ADMIN_TOKEN: "t",
  NODE_OPTIONS: "--max-old-space-size=512",
});
const api = createClient(server.url, "t");
afterAll(() => server.stop().then(database.remove), 60_000);

test.for(OVERSIZED)(
  "a request past the limit on $limit is refused by name",
  async ({ body, headers, status, refusal }) => {
    const reply = await api.request("POST", "/ingest", body(), headers);
    expect([reply.status, reply.body.detail]).toEqual([status, expect.stringMatching(refusal)]);
  },
);

test("a flood gets 503 with Retry-After, pages still open, and sending again loses nothing", async () => {
  const records = [...shuffleRecords({ cluster: "flood", appId: "@app", mappers: 40, partitions: 2000 })];
  // Padded, so that thirty bodies are several times what the server holds at once.
  const body = JSON.stringify(records) + " ".repeat(4_000_000);
  const send = (app: number) => api.request("POST", "/ingest", body.replaceAll("@app", `app-${app}`));

  const flood = Promise.all(range(30).map(send));
  await api.get("/incidents");
  const replies = await flood;
  const refused = range(30).filter((app) => replies[app].status !== 200);
  expect(refused.length).toBeGreaterThan(0);
  for (const app of refused) {
    expect([replies[app].status, replies[app].headers.get("retry-after")]).toEqual([503, "1"]);
    expect((await send(app)).status).toBe(200);
  }
  const shuffles = await api.list("/shuffles", { cluster: "flood" });
  expect(shuffles.map(({ status }) => status)).toEqual(Array(30).fill("verified"));
}, 180_000);
