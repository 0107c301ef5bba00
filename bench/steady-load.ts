// Posts as fast as the server takes it, until its parent disconnects. A process of its own, so that it delays no timer.
import { createClient } from "@/tests/support/client";
import { pinotTable, range, shuffleRecords } from "@/tests/support/workload";
import { bodiesOf, postAll } from "./product";

const [url, token, kind] = process.argv.slice(2);
const cluster = "load";
const ROUND = "@round";

async function templates(): Promise<Buffer[]> {
  if (kind !== "Pinot queries") {
    const records = [...shuffleRecords({ cluster, appId: ROUND, mappers: 200, partitions: 2000 })];
    return [...bodiesOf(records.slice(0, 201), 10), ...bodiesOf(records.slice(201), 500)];
  }
  const table = pinotTable(cluster, 100_000, Date.now() - 120_000);
  await createClient(url, token).ingest(table.snapshot());
  const queries = range(4000).map((id) => ({ ...table.query(id, 1 + (id % 500)), requestId: `${ROUND}-${id}` }));
  return [...bodiesOf(queries, 500)];
}

/** The same reports under new ids, since making new ones would take the processor from the server. */
function* endless(texts: string[]): Generator<Buffer> {
  for (let round = 0; process.connected; round++) {
    if (round === 3) process.send!("warm");
    for (const text of texts) yield Buffer.from(text.replaceAll(ROUND, String(round)));
  }
}

await postAll({ url, token }, endless((await templates()).map(String)));
