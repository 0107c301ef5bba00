// Ten times the requests that the server can take, for half a minute, with the heap capped at 512 MB.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { pinotTable, range } from "@/tests/support/workload";
import { percentile, seconds, type Benchmark } from "./measure";
import { openPostgres, post, postAll, startProduct } from "./product";

const PHASE_MS = 15_000;
const ID = "@@@@@@@@";

export const benchmark: Benchmark = async function* () {
  await using postgres = await openPostgres();
  await using product = await startProduct(postgres, { NODE_OPTIONS: "--max-old-space-size=512" });
  const { api } = product;
  const table = pinotTable("c", 10_000, Date.now() - 120_000);
  await api.ingest(table.snapshot());
  const template = Buffer.from(
    JSON.stringify(range(500).map((id) => ({ ...table.query(id, 1 + id), requestId: ID + id }))),
  );
  const places = Array.from(template.toString().matchAll(new RegExp(ID, "g")), ({ index }) => index);
  let sent = 0;
  function nextBody(): Buffer {
    const [body, id] = [Buffer.from(template), String(sent++).padStart(ID.length, "0")];
    for (const place of places) body.write(id, place, "latin1");
    return body;
  }
  await postAll(api, range(50).map(nextBody));
  const capacity = 100 / (await postAll(api, range(100).map(nextBody)));

  const statuses: Promise<number>[] = [];
  const pageTimes: Promise<number>[] = [];
  async function flood(): Promise<number> {
    const [start, before] = [Date.now(), sent];
    const reading = setInterval(() => pageTimes.push(seconds(() => api.get("/incidents"))), 250);
    for (; Date.now() - start < PHASE_MS; await sleep(5)) {
      const due = Math.ceil((10 * capacity * (Date.now() - start)) / 1000) - (sent - before);
      for (let left = due; left > 0; left--) {
        statuses.push(post(`${api.url}/api/v1/ingest`, api.token, nextBody()).then(({ status }) => status));
      }
    }
    clearInterval(reading);
    return product.peakMegabytes();
  }
  const [early, late] = [await flood(), await flood()];
  const answers = await Promise.all(statuses);
  assert.deepEqual(new Set(answers), new Set([200, 503]));

  const work = "At ten times capacity";
  const slowPage = percentile(await Promise.all(pageTimes), 0.95);
  yield `${answers.filter((status) => status === 503).length} of ${answers.length} requests got 503.`;
  yield {
    work,
    input: "peak memory after 30 s, and after 15 s",
    unit: "MB",
    ours: late,
    beside: early,
    target: 0.8,
    lowerIsBetter: true,
  };
  yield {
    work,
    input: "p95 of the incident list",
    unit: "s",
    ours: slowPage,
    beside: 2,
    target: 1,
    lowerIsBetter: true,
  };
};
